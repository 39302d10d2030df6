#include "cardano/aiken/project/download.h"

#include "core/file.h"
#include "core/path.h"
#include "core/pipeline.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <zip.h>

enum {
    CONNECT_SECONDS = 20,
    STALL_SECONDS = 30,
    MOST_REDIRECTS = 5,
    HTTP_NOT_FOUND = 404,
};

#define DECLARE_FUNCTION(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define LOAD_FUNCTION(name) &&(api->name = dlsym(library, #name))

// ---- HTTP

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(curl_easy_init) \
    X(curl_easy_setopt) \
    X(curl_easy_perform) \
    X(curl_easy_getinfo) \
    X(curl_easy_cleanup) \
    X(curl_easy_strerror)
// clang-format on

#undef curl_easy_setopt
#undef curl_easy_getinfo

typedef struct {
    CURL_FUNCTIONS(DECLARE_FUNCTION)
} Curl;

static bool load_curl(Curl *api) {
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    library = library ? library : dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
    return library CURL_FUNCTIONS(LOAD_FUNCTION);
}

typedef struct {
    Buffer body;
    char etag[128];
    AikenProgress progress;
    double reported_at;
} Transfer;

static size_t receive_body(char *bytes, size_t unit, size_t count, void *data) {
    Transfer *transfer = data;
    if (transfer->body.length + count > LIMIT_AIKEN_PACKAGE_BYTES) {
        return 0;
    }
    buffer_add(&transfer->body, (Str){bytes, count});
    double now = clock_seconds();
    if (now - transfer->reported_at >= 1) {
        transfer->reported_at = now;
        aiken_progress(
            transfer->progress, "Received",
            str_format(transfer->body.arena, "%zu KiB", transfer->body.length / 1024).data);
    }
    return count;
}

static size_t receive_header(char *bytes, size_t unit, size_t count, void *data) {
    Transfer *transfer = data;
    size_t start = strlen("etag:");
    if (count > start && strncasecmp(bytes, "etag:", start) == 0) {
        size_t length = 0;
        for (size_t i = start; i < count && length + 1 < sizeof transfer->etag; i++) {
            if (hex_digit_value(bytes[i]) >= 0) {
                transfer->etag[length++] = bytes[i];
            }
        }
        transfer->etag[length] = '\0';
    }
    return count;
}

AikenDownload aiken_download(Arena *arena, const char *path, AikenProgress progress) {
    Curl curl;
    CURL *handle = load_curl(&curl) ? curl.curl_easy_init() : NULL;
    if (!handle) {
        return (AikenDownload){.problem = "libcurl is not installed (Debian calls it libcurl4)"};
    }
    arena_defer(arena, curl.curl_easy_cleanup, handle);
    const char *server = getenv("TERCET_PACKAGE_SERVER");
    Str url =
        str_format(arena, "%s/%s", server && *server ? server : "https://api.github.com", path);
    Transfer transfer = {
        .body = {.arena = arena}, .progress = progress, .reported_at = clock_seconds()};
    // A download that starts encrypted stays so.
    const char *protocols = str_starts_with(url, STR("http:")) ? "http,https" : "https";
    curl.curl_easy_setopt(handle, CURLOPT_URL, url.data);
    curl.curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, protocols);
    curl.curl_easy_setopt(handle, CURLOPT_USERAGENT, "tercet/" TERCET_VERSION);
    curl.curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl.curl_easy_setopt(handle, CURLOPT_FAILONERROR, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl.curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl.curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive_body);
    curl.curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
    curl.curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, receive_header);
    curl.curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer);
    CURLcode result = curl.curl_easy_perform(handle);
    long status = 0;
    curl.curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (result == CURLE_OK) {
        return (AikenDownload){.body = buffer_str(&transfer.body),
                               .etag = str_copy(arena, str_from(transfer.etag)).data};
    }
    const char *cause = result == CURLE_HTTP_RETURNED_ERROR
                            ? str_format(arena, "HTTP status %ld", status).data
                        : result == CURLE_WRITE_ERROR ? "the answer is too large"
                                                      : curl.curl_easy_strerror(result);
    return (AikenDownload){.problem = str_format(arena, "%s: %s", url.data, cause).data,
                           .is_refused = status == HTTP_NOT_FOUND};
}

// ---- Archives

// clang-format off
#define ZIP_FUNCTIONS(X) \
    X(zip_source_buffer_create) \
    X(zip_source_free) \
    X(zip_open_from_source) \
    X(zip_discard) \
    X(zip_get_num_entries) \
    X(zip_stat_index) \
    X(zip_fopen_index) \
    X(zip_fread) \
    X(zip_fclose)
// clang-format on

typedef struct {
    ZIP_FUNCTIONS(DECLARE_FUNCTION)
    zip_t *archive;
    size_t bytes_left;
} Zip;

static bool load_zip(Zip *api) {
    void *library = dlopen("libzip.so.4", RTLD_LAZY);
    library = library ? library : dlopen("libzip.so.5", RTLD_LAZY);
    return library ZIP_FUNCTIONS(LOAD_FUNCTION);
}

static void close_zip(void *data) {
    Zip *zip = data;
    zip->zip_discard(zip->archive);
}

static bool stays_inside(Arena *arena, const char *name) {
    StrList parts = str_split(arena, str_from(name), '/');
    VEC_EACH (part, parts) {
        if (str_is(*part, "..")) {
            return false;
        }
    }
    return name[0] != '/' && !strstr(name, "//") && !strchr(name, '\\');
}

// Every entry becomes a plain file, even a link: so no later one can be led outside the folder.
static const char *unpack_entry(Arena *arena, Zip *zip, zip_uint64_t index, const char *folder) {
    zip_stat_t entry;
    if (zip->zip_stat_index(zip->archive, index, 0, &entry) != 0) {
        return "it is damaged";
    }
    if (!stays_inside(arena, entry.name)) {
        return "one of its paths leads outside the package";
    }
    const char *inner = strchr(entry.name, '/');
    if (!inner || str_ends_with(str_from(inner), STR("/"))) {
        return NULL;
    }
    if (entry.size > zip->bytes_left) {
        return "it unpacks to too much";
    }
    zip->bytes_left -= entry.size;
    char *bytes = arena_alloc_raw(arena, entry.size + 1);
    zip_file_t *file = zip->zip_fopen_index(zip->archive, index, 0);
    // The second read meets the end, which is when the checksum is compared.
    bool is_whole = file && zip->zip_fread(file, bytes, entry.size) == (zip_int64_t)entry.size &&
                    zip->zip_fread(file, bytes + entry.size, 1) == 0;
    if (file) {
        zip->zip_fclose(file);
    }
    if (!is_whole) {
        return "it is damaged";
    }
    return file_replace(arena, path_join(arena, folder, inner + 1), (Str){bytes, entry.size})
               ? NULL
               : strerror(errno);
}

const char *aiken_archive_unpack(Arena *arena, Str archive, const char *folder) {
    Zip *zip = ARENA_MAKE(arena, Zip, .bytes_left = LIMIT_AIKEN_PACKAGE_BYTES);
    if (!load_zip(zip)) {
        return "libzip is not installed (Debian calls it libzip4)";
    }
    zip_source_t *source = zip->zip_source_buffer_create(archive.data, archive.length, 0, NULL);
    zip->archive = source ? zip->zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip->archive) {
        zip->zip_source_free(source);
        return "it is no zip archive";
    }
    arena_defer(arena, close_zip, zip);
    zip_int64_t count = zip->zip_get_num_entries(zip->archive, 0);
    const char *problem = count <= 0                          ? "it is empty"
                          : count > LIMIT_AIKEN_PACKAGE_FILES ? "it has too many files"
                                                              : NULL;
    for (zip_int64_t i = 0; i < count && !problem; i++) {
        problem = unpack_entry(arena, zip, (zip_uint64_t)i, folder);
    }
    return problem;
}
