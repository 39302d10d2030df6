// Source maps, version 3, in which a line of the generated file stands for a byte of the program.
#include "algorand/avm/output/output.h"
#include "core/path.h"

uint32_t output_pc_base(const CompiledProgram *program) {
    if (program->teal.templates.count == 0) {
        return 0;
    }
    return program->instructions.instructions.items[program->teal.constant_blocks].pc;
}

static void add_vlq(Buffer *out, int64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t rest = number < 0 ? (uint64_t)-number << 1 | 1 : (uint64_t)number << 1;
    do {
        buffer_add_byte(out, digits[(rest & 31) | (rest > 31 ? 32 : 0)]);
        rest >>= 5;
    } while (rest);
}

static const char *relative_path(Arena *arena, const char *path, const char *folder) {
    const char *to = path_absolute(arena, path);
    Buffer out = {.arena = arena};
    for (const char *from = path_absolute(arena, folder);; from = path_parent(arena, from)) {
        Str prefix = str_format(arena, "%s/", from[1] ? from : "");
        if (str_starts_with(str_from(to), prefix)) {
            buffer_add_text(&out, to + prefix.length);
            return buffer_str(&out).data;
        }
        buffer_add_text(&out, "../");
    }
}

// Fills `sources` with each one's number.
static Str encode_mappings(Arena *arena, const CompiledProgram *program, size_t first,
                           Map *sources) {
    Buffer out = {.arena = arena};
    int64_t previous[3] = {0};
    uint32_t pc = output_pc_base(program);
    for (size_t index = first; index < program->teal.origins.count; index++) {
        Span span = program->teal.origins.items[index].span;
        uint32_t own = program->instructions.instructions.items[index].pc;
        buffer_add_repeated(&out, ';', own - pc);
        pc = own;
        if (!span.source) {
            continue;
        }
        void **number = map_slot(arena, sources, span.source);
        if (!*number) {
            *number = ARENA_MAKE(arena, int64_t, (int64_t)sources->entries.count - 1);
        }
        Position position = source_position(span.source, span.start);
        const int64_t fields[] = {*(int64_t *)*number, position.line - 1, position.byte_column};
        add_vlq(&out, 0);
        for (size_t field = 0; field < COUNT_OF(fields); field++) {
            add_vlq(&out, fields[field] - previous[field]);
            previous[field] = fields[field];
        }
    }
    return buffer_str(&out);
}

static void write_events(JsonWriter *json, Arena *arena, const CompiledProgram *program,
                         size_t first) {
    json_begin_object(json_key(json, "pc_events"));
    uint32_t base = output_pc_base(program);
    for (size_t index = first; index < program->teal.origins.count; index++) {
        const TealOrigin *origin = &program->teal.origins.items[index];
        const AvmInstruction *instruction = &program->instructions.instructions.items[index];
        json_begin_object(json_key_str(json, str_format(arena, "%u", instruction->pc - base)));
        output_optional_text(json, "subroutine", origin->subroutine);
        output_optional_text(json, "error", origin->message);
        json_write_str(json_key(json, "op"), span_text(instruction->span));
        json_end_object(json);
    }
    json_end_object(json);
}

Str output_source_map(Arena *arena, const CompiledProgram *program, const char *folder) {
    size_t first = output_pc_base(program) ? program->teal.constant_blocks : 0;
    Map sources = {0};
    Str mappings = encode_mappings(arena, program, first, &sources);
    Buffer out = {.arena = arena};
    JsonWriter json = {&out, .indent = 2};
    json_begin_object(&json);
    json_write_int(json_key(&json, "version"), 3);
    json_begin_array(json_key(&json, "sources"));
    MAP_EACH (entry, sources) {
        json_write_text(&json, relative_path(arena, ((const Source *)entry->key)->path, folder));
    }
    json_end_array(&json);
    json_write_str(json_key(&json, "mappings"), mappings);
    json_write_int(json_key(&json, "op_pc_offset"), (int64_t)first);
    write_events(&json, arena, program, first);
    json_end_object(&json);
    return buffer_str(&out);
}
