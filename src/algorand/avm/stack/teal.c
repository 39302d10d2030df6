// Prints stack code as TEAL, and notes where each instruction came from.
#include "algorand/avm/stack/code.h"
#include "core/path.h"

#define MAX_COMMENT_BYTES 120

typedef struct {
    Context *context;
    TealOptions options;
    Buffer out;
    Teal teal;
    Map labels;
    const char *subroutine; // that the next instruction starts
    Span quoted;
    uint32_t quoted_line;
} Printer;

// Users' text stays within its comment.
static void print_comment(Printer *printer, const char *prefix, Str text) {
    buffer_add_text(&printer->out, prefix);
    for (size_t index = 0; index < text.length; index++) {
        uint8_t byte = (uint8_t)text.data[index];
        buffer_add_byte(&printer->out, byte < ' ' || byte == 0x7f ? ' ' : byte);
    }
}

static void quote_source(Printer *printer, Span span) {
    if (!printer->options.quotes_source || !span.source) {
        return;
    }
    uint32_t line = source_position(span.source, span.start).line;
    if (span.source == printer->quoted.source && line == printer->quoted_line) {
        return;
    }
    printer->quoted = span;
    printer->quoted_line = line;
    print_comment(printer, "    // ", str_from(path_name(span.source->path)));
    buffer_printf(&printer->out, ":%u", line);
    Str text = str_trim(source_line(span.source, line));
    if (text.length && text.length <= MAX_COMMENT_BYTES) {
        print_comment(printer, ": ", text);
    }
    buffer_add_byte(&printer->out, '\n');
}

static void begin(Printer *printer, const char *name, Span span, const char *message) {
    Arena *arena = printer->context->arena;
    quote_source(printer, span);
    buffer_add_text(&printer->out, "    ");
    buffer_add_text(&printer->out, name);
    VEC_PUSH(arena, &printer->teal.origins,
             {span, message ? str_copy(arena, str_from(message)).data : NULL, printer->subroutine});
    printer->subroutine = NULL;
}

static void end(Printer *printer, const char *comment) {
    if (comment) {
        print_comment(printer, " // ", str_from(comment));
    }
    buffer_add_byte(&printer->out, '\n');
}

static void print_literal(Printer *printer, const IrValue *value) {
    buffer_add_byte(&printer->out, ' ');
    ir_print_literal(value, &printer->out);
}

static void print_pools(Printer *printer, Constants constants) {
    for (size_t pool = 0; pool < 2; pool++) {
        if (constants.pools[pool].count == 0) {
            continue;
        }
        begin(printer, pool ? "bytecblock" : "intcblock", NO_SPAN, NULL);
        VEC_EACH (value, constants.pools[pool]) {
            print_literal(printer, *value);
            if ((*value)->kind == IR_TEMPLATE) {
                Arena *arena = printer->context->arena;
                VEC_PUSH(arena, &printer->teal.templates, str_copy(arena, (*value)->bytes).data);
            }
        }
        end(printer, NULL);
        printer->teal.constant_blocks++;
    }
}

static bool is_pushed_in_place(const Line *line, IrType type) {
    return line->kind == LINE_PUSH && line->value->kind == IR_CONSTANT && line->value->count < 0 &&
           line->value->type == type;
}

// These two give how many lines they printed, of the `available` ones.
static size_t print_push(Printer *printer, const Line *line, size_t available) {
    const IrValue *value = line->value;
    bool is_number = value->type == IR_UINT;
    if (value->kind == IR_ENVIRONMENT) {
        begin(printer, value->bytes.data, line->span, NULL);
        end(printer, NULL);
        return 1;
    }
    if (value->kind == IR_UNDEFINED) {
        begin(printer, str_is(value->bytes, "0") ? "pushint" : "pushbytes", line->span, NULL);
        print_literal(printer, value);
        end(printer, "undefined");
        return 1;
    }
    if (value->count >= 0) {
        begin(printer, is_number ? "intc" : "bytec", line->span, NULL);
        buffer_printf(&printer->out, value->count < 4 ? "_%d //" : " %d //", value->count);
        if (value->note) {
            print_comment(printer, " ", str_from(value->note));
        } else if (value->bytes.length <= MAX_COMMENT_BYTES) {
            print_literal(printer, value);
        }
        end(printer, NULL);
        return 1;
    }
    size_t count = 1;
    while (count < available && is_pushed_in_place(line + count, value->type)) {
        count++;
    }
    begin(printer, is_number ? "pushint" : "pushbytes", line->span, NULL);
    buffer_add_text(&printer->out, count > 1 ? "s" : "");
    StrList notes = {0};
    for (size_t index = 0; index < count; index++) {
        print_literal(printer, line[index].value);
        if (line[index].value->note) {
            VEC_PUSH(printer->out.arena, &notes, str_from(line[index].value->note));
        }
    }
    end(printer, notes.count ? str_join(printer->out.arena, notes, STR(", ")).data : NULL);
    return count;
}

static size_t print_move(Printer *printer, const Line *line, size_t available) {
    static const char *const names[] = {"dig", "uncover", "cover", "bury", "popn"};
    if (line->depth > AVM_MAX_IMMEDIATE) {
        diagnostic_unsupported(printer->context, line->span,
                               "a function with more than 255 values in use at once");
        context_stop(printer->context);
    }
    size_t run = 1;
    while (line->kind == LINE_DIG && run < MIN(available, AVM_MAX_IMMEDIATE) &&
           line[run].kind == LINE_DIG && line[run].depth == line->depth) {
        run++;
    }
    const char *name = NULL;
    if (line->kind == LINE_DIG && line->depth <= 1) {
        name = line->depth == 0 ? (run == 1 ? "dup" : NULL) : run > 1 ? "dup2" : NULL;
    } else if (line->depth == 1 && line->kind != LINE_BURY) {
        name = line->kind == LINE_POP ? "pop" : "swap";
    }
    bool repeats = line->kind == LINE_DIG && line->depth == 0 && run > 1;
    begin(printer, name ? name : repeats ? "dupn" : names[line->kind - LINE_DIG], line->span, NULL);
    if (!name) {
        buffer_printf(&printer->out, " %zu", repeats ? run : line->depth);
    }
    end(printer, NULL);
    return repeats ? run : line->kind == LINE_DIG && line->depth == 1 && run > 1 ? 2 : 1;
}

static void name_block(Printer *printer, CodeBlock *block) {
    if (block->label) {
        return;
    }
    Arena *arena = printer->out.arena;
    Buffer base = {.arena = arena};
    for (const char *letter = block->function->name; *letter && base.length < 60; letter++) {
        bool is_plain = ((*letter | 0x20) >= 'a' && (*letter | 0x20) <= 'z') ||
                        (*letter >= '0' && *letter <= '9' && base.length);
        buffer_add_byte(&base, is_plain ? *letter : '_');
    }
    Str label = buffer_str(&base);
    bool is_free = label.length && !map_get_str(&printer->labels, label) &&
                   avm_op_named(label) == AVM_OP_COUNT && str_find(label, STR("TMPL_")) < 0;
    if (!block->is_entry || !is_free) {
        label = str_format(arena, "%s@%zu", str_find(label, STR("TMPL_")) < 0 ? label.data : "",
                           printer->labels.entries.count);
    }
    map_put_str(arena, &printer->labels, label, block);
    block->label = label.data;
}

static void print_lines(Printer *printer, Lines lines) {
    for (size_t index = 0; index < lines.count;) {
        const Line *line = &lines.items[index];
        if (line->kind == LINE_PUSH || line->kind >= LINE_DIG) {
            index += (line->kind == LINE_PUSH ? print_push : print_move)(printer, line,
                                                                         lines.count - index);
            continue;
        }
        begin(printer, line->callee ? "callsub" : line->name, line->span, line->message);
        if (line->callee || line->immediates) {
            buffer_printf(&printer->out, " %s",
                          line->callee ? line->callee->label : line->immediates);
        }
        if (line->message) {
            print_comment(printer, line->op == IR_ASSERT ? " // " : " // on error: ",
                          str_from(line->message));
        }
        end(printer, NULL);
        index++;
    }
}

// The targets that the ending names, and the one that it goes on to otherwise, if any.
static CodeBlock *split_targets(const CodeBlock *block, const CodeBlock *next, CodeBlocks *named) {
    *named = block->targets;
    if (named->count == 0) {
        return NULL;
    }
    named->count--;
    if (block->ending == IR_BRANCH && named->items[0] == next) {
        named->items++;
        return block->targets.items[0];
    }
    return VEC_LAST(block->targets);
}

static void print_ending(Printer *printer, const CodeBlock *block, const CodeBlock *next) {
    static const char *const names[] = {
        [IR_MATCH] = "match", [IR_SWITCH] = "switch", [IR_RETURN] = "retsub",
        [IR_EXIT] = "return", [IR_FAIL] = "err",      [IR_BRANCH] = "bnz"};
    CodeBlocks named = {0};
    const CodeBlock *otherwise = split_targets(block, next, &named);
    if (block->ending != IR_JUMP) {
        bool is_inverted = named.items != block->targets.items;
        begin(printer, is_inverted ? "bz" : names[block->ending], block->span, block->message);
        VEC_EACH (target, named) {
            buffer_printf(&printer->out, " %s", (*target)->label);
        }
        end(printer, block->message);
    }
    if (otherwise && otherwise != next) {
        begin(printer, "b ", block->span, NULL);
        buffer_add_text(&printer->out, otherwise->label);
        end(printer, NULL);
    }
}

static void name_blocks(Printer *printer, CodeBlocks blocks) {
    name_block(printer, blocks.items[0]);
    for (size_t index = 0; index < blocks.count; index++) {
        const CodeBlock *next = index + 1 < blocks.count ? blocks.items[index + 1] : NULL;
        CodeBlocks named = {0};
        CodeBlock *otherwise = split_targets(blocks.items[index], next, &named);
        VEC_EACH (line, blocks.items[index]->lines) {
            if (line->callee) {
                name_block(printer, line->callee);
            }
        }
        VEC_EACH (target, named) {
            name_block(printer, *target);
        }
        if (otherwise && otherwise != next) {
            name_block(printer, otherwise);
        }
    }
}

Teal code_generate(IrProgram *program, TealOptions options) {
    Code code = code_schedule(program, options.level);
    code_lay_out(&code, options.level);
    Constants constants = code_pool_constants(&code, options.level);
    Printer printer = {program->context, options, .out = {.arena = program->arena}};
    Arena *lasting = program->context->arena;
    buffer_printf(&printer.out, "#pragma version %u\n#pragma typetrack false\n", options.version);
    if (options.autosalt) {
        buffer_printf(&printer.out, "#pragma autosalt %s\n", options.autosalt);
    }
    print_pools(&printer, constants);
    name_blocks(&printer, code.blocks);
    for (size_t index = 0; index < code.blocks.count; index++) {
        const CodeBlock *block = code.blocks.items[index];
        if (block->label) {
            buffer_printf(&printer.out, "\n%s:\n", block->label);
            printer.quoted = NO_SPAN;
        }
        printer.subroutine =
            block->is_entry ? str_copy(lasting, str_from(block->function->name)).data : NULL;
        print_lines(&printer, block->lines);
        print_ending(&printer, block,
                     index + 1 < code.blocks.count ? code.blocks.items[index + 1] : NULL);
    }
    printer.teal.text = str_copy(lasting, buffer_str(&printer.out));
    return printer.teal;
}
