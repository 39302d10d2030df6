// Prints terms. A term stands on one line if it fits, and else each of its parts gets its own.
#include "cardano/uplc/text.h"

enum {
    WIDTH = 80,
    INDENT = 2,
    MAX_INDENTED_BYTES = 32 << 20, // keeps the text of a deep term linear in its size
};

typedef enum {
    TASK_TEXT,
    TASK_TERM,
    TASK_OPERANDS, // an application without its brackets, which may fit where they do not
    TASK_SPACE,    // a space, or a new line
    TASK_JOINT,    // nothing, or a new line
} TaskKind;

typedef struct {
    TaskKind kind;
    bool is_flat;
    size_t indent;
    const UplcTerm *term;
    const char *text;
} Task;

typedef struct {
    Arena *arena;
    Buffer *out;
    UplcNames names;
    size_t start;
    size_t line_start;
    bool is_cut_off;
    VEC(Task) tasks;
    Map binder_texts;
} Printer;

static const char *binder_text(Printer *printer, const UplcBinder *binder) {
    if (printer->names == UPLC_NAMES_AS_GIVEN) {
        return binder->name;
    }
    void **text = map_slot(printer->arena, &printer->binder_texts, binder);
    if (!*text) {
        size_t number = printer->binder_texts.entries.count - 1;
        *text = (char *)str_format(printer->arena, "%s_%zu", binder->name, number).data;
    }
    return *text;
}

// Tasks are pushed last first. Each of these puts one of `parent`'s parts on a line of its own.
static void push_part(Printer *printer, Task parent, TaskKind kind, const UplcTerm *term,
                      const char *text) {
    Task part = {kind, parent.is_flat, parent.indent + INDENT, term, text};
    VEC_PUSH(printer->arena, &printer->tasks, part);
    part.kind = TASK_SPACE;
    VEC_PUSH(printer->arena, &printer->tasks, part);
}

static void push_closing(Printer *printer, Task parent, TaskKind gap, const char *bracket) {
    VEC_PUSH(printer->arena, &printer->tasks, (Task){TASK_TEXT, .text = bracket});
    VEC_PUSH(printer->arena, &printer->tasks, (Task){gap, parent.is_flat, parent.indent});
}

static void push_constant(Printer *printer, Task task) {
    const UplcConstant *constant = task.term->constant;
    Buffer type = {.arena = printer->arena};
    Buffer content = {.arena = printer->arena};
    uplc_print_type(uplc_constant_type(constant), &type);
    if (uplc_constant_kind(constant) == UPLC_DATA) {
        buffer_add_text(&type, " (");
        printer->is_cut_off |= !uplc_print_constant(printer->arena, constant, &type);
        buffer_add_byte(&type, ')');
    } else {
        printer->is_cut_off |= !uplc_print_constant(printer->arena, constant, &content);
        push_part(printer, task, TASK_TEXT, NULL, buffer_str(&content).data);
    }
    push_part(printer, task, TASK_TEXT, NULL, buffer_str(&type).data);
}

static void push_items(Printer *printer, Task task) {
    const UplcTerm *term = task.term;
    // On one line, only the first few can matter.
    size_t count = task.is_flat ? MIN(term->count, (size_t)WIDTH) : term->count;
    push_closing(printer, task, TASK_JOINT, ")");
    if (count == 0) {
        printer->tasks.count--;
    }
    for (size_t i = count; i-- > 0;) {
        push_part(printer, task, TASK_TERM, term->items[i], NULL);
    }
    if (term->kind == UPLC_CASE) {
        push_part(printer, task, TASK_TERM, term->subject, NULL);
    } else {
        Str tag = str_format(printer->arena, "%llu", (unsigned long long)term->tag);
        push_part(printer, task, TASK_TEXT, NULL, tag.data);
    }
}

// Prints a term's first word, and pushes the rest.
static void open_term(Printer *printer, Task task) {
    static const char *const openings[UPLC_TERM_KIND_COUNT] = {
        [UPLC_DELAY] = "(delay",     [UPLC_LAMBDA] = "(lam",    [UPLC_APPLY] = "[",
        [UPLC_CONSTANT] = "(con",    [UPLC_FORCE] = "(force",   [UPLC_ERROR] = "(error)",
        [UPLC_BUILTIN] = "(builtin", [UPLC_CONSTR] = "(constr", [UPLC_CASE] = "(case",
    };
    const UplcTerm *term = task.term;
    bool is_variable = term->kind == UPLC_VARIABLE;
    buffer_add_text(printer->out,
                    is_variable ? binder_text(printer, term->binder) : openings[term->kind]);
    if (is_variable || term->kind == UPLC_ERROR) {
        return;
    }
    if (term->kind == UPLC_APPLY) {
        push_closing(printer, task, TASK_SPACE, "]");
        push_part(printer, task, TASK_OPERANDS, term, NULL);
        return;
    }
    if (term->kind == UPLC_CONSTR || term->kind == UPLC_CASE) {
        push_items(printer, task);
        return;
    }
    push_closing(printer, task, TASK_JOINT, ")");
    if (term->kind == UPLC_CONSTANT) {
        push_constant(printer, task);
    } else if (term->kind == UPLC_BUILTIN) {
        push_part(printer, task, TASK_TEXT, NULL, uplc_builtins[term->builtin].name);
    } else {
        push_part(printer, task, TASK_TERM, term->body, NULL);
    }
    if (term->kind == UPLC_LAMBDA) {
        push_part(printer, task, TASK_TEXT, NULL, binder_text(printer, term->binder));
    }
}

static void run_task(Printer *printer, Task task) {
    if (task.kind == TASK_TEXT) {
        buffer_add_text(printer->out, task.text);
    } else if (task.kind == TASK_TERM) {
        open_term(printer, task);
    } else if (task.kind == TASK_OPERANDS) {
        Task outer = {.is_flat = task.is_flat, .indent = task.indent - INDENT};
        push_part(printer, outer, TASK_TERM, task.term->argument, NULL);
        VEC_PUSH(printer->arena, &printer->tasks,
                 (Task){TASK_TERM, task.is_flat, task.indent, task.term->function});
    } else if (!task.is_flat) {
        buffer_add_byte(printer->out, '\n');
        printer->line_start = printer->out->length;
        bool is_indented = printer->line_start - printer->start < MAX_INDENTED_BYTES;
        buffer_add_repeated(printer->out, ' ', is_indented ? task.indent : 0);
    } else if (task.kind == TASK_SPACE) {
        buffer_add_byte(printer->out, ' ');
    }
}

// Prints on the current line, and takes the text back unless it fits.
static bool try_flat(Printer *printer, Task task) {
    size_t floor = printer->tasks.count;
    size_t start = printer->out->length;
    task.is_flat = true;
    run_task(printer, task);
    while (printer->tasks.count > floor && !printer->is_cut_off &&
           printer->out->length - printer->line_start <= WIDTH) {
        run_task(printer, VEC_POP(&printer->tasks));
    }
    printer->tasks.count = floor;
    if (printer->out->length - printer->line_start <= WIDTH) {
        return true;
    }
    printer->out->length = start;
    return false;
}

static bool run_all(Printer *printer) {
    while (printer->tasks.count > 0 && !printer->is_cut_off) {
        Task task = VEC_POP(&printer->tasks);
        bool is_group = task.kind == TASK_TERM || task.kind == TASK_OPERANDS;
        if (!is_group || (!try_flat(printer, task) && !printer->is_cut_off)) {
            run_task(printer, task);
        }
        printer->is_cut_off |= printer->out->length - printer->start > LIMIT_UPLC_TEXT_BYTES;
    }
    return !printer->is_cut_off;
}

bool uplc_print_term(Arena *scratch, const UplcTerm *term, UplcNames names, Buffer *out) {
    Printer printer = {scratch, out, names, out->length, out->length};
    VEC_PUSH(scratch, &printer.tasks, (Task){TASK_TERM, .term = term});
    return run_all(&printer);
}

bool uplc_print_program(Arena *scratch, UplcProgram program, UplcNames names, Buffer *out) {
    Printer printer = {scratch, out, names, out->length, out->length};
    UplcVersion version = program.version;
    Task whole = {0};
    buffer_add_text(out, "(program");
    push_closing(&printer, whole, TASK_JOINT, ")");
    push_part(&printer, whole, TASK_TERM, program.term, NULL);
    push_part(&printer, whole, TASK_TEXT, NULL,
              str_format(scratch, "%u.%u.%u", version.major, version.minor, version.patch).data);
    return run_all(&printer);
}
