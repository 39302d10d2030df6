// Syntax as S-expressions.
#include "cardano/aiken/syntax/syntax.h"

typedef struct {
    Context *context;
    Buffer *out;
} Dump;

static void open_node(Dump *dump, const char *head) {
    buffer_printf(dump->out, " (%s", head);
}

static void close_node(Dump *dump) {
    buffer_add_byte(dump->out, ')');
}

// Starts a node on a line of its own.
static void open_line(Dump *dump, const char *head) {
    dump->out->indent += 2;
    buffer_newline(dump->out);
    buffer_printf(dump->out, "(%s", head);
}

static void close_line(Dump *dump) {
    dump->out->indent -= 2;
    close_node(dump);
}

static void dump_word(Dump *dump, AikenWord word, const char *suffix) {
    if (word.name) {
        buffer_printf(dump->out, " %s%s", word.name->text, suffix);
    }
}

static void dump_integer(Dump *dump, AikenInteger integer) {
    buffer_printf(dump->out, " %s", bigint_format(dump->out->arena, integer.value, 10).data);
}

static void dump_bytes(Dump *dump, const AikenBytes *bytes) {
    static const char *const prefixes[] = {" #", " g1#", " g2#"};
    buffer_add_text(dump->out, prefixes[bytes->curve]);
    buffer_add_hex(dump->out, bytes->value);
}

static void dump_annotation(Dump *dump, const AikenAnnotation *annotation) {
    static const char *const heads[] = {"type", "variable", "hole", "tuple", "pair", "fn"};
    if (!annotation) {
        return;
    }
    open_node(dump, heads[annotation->kind]);
    if (annotation->kind != AIKEN_ANNOTATION_PAIR) {
        dump_word(dump, annotation->module, ".");
        dump_word(dump, annotation->name, "");
    }
    VEC_EACH (argument, annotation->arguments) {
        dump_annotation(dump, *argument);
    }
    close_node(dump);
}

static void dump_pattern(Dump *dump, const AikenSyntaxPattern *pattern) {
    switch (pattern->kind) {
    case AIKEN_SYNTAX_PATTERN_VARIABLE:
        buffer_printf(dump->out, " %s", pattern->name->text);
        return;
    case AIKEN_SYNTAX_PATTERN_DISCARD:
        buffer_add_text(dump->out, " _");
        return;
    case AIKEN_SYNTAX_PATTERN_INTEGER:
        dump_integer(dump, pattern->integer);
        return;
    case AIKEN_SYNTAX_PATTERN_BYTES:
        dump_bytes(dump, pattern->bytes);
        return;
    case AIKEN_SYNTAX_PATTERN_AS:
        open_node(dump, "as");
        dump_pattern(dump, pattern->as.pattern);
        dump_word(dump, pattern->as.name, "");
        break;
    case AIKEN_SYNTAX_PATTERN_CONSTRUCTOR:
        open_node(dump, "constructor");
        dump_word(dump, pattern->constructor.module, ".");
        dump_word(dump, pattern->constructor.type, ".");
        dump_word(dump, pattern->constructor.name, "");
        VEC_EACH (argument, pattern->constructor.arguments) {
            dump_word(dump, argument->label, ":");
            dump_pattern(dump, argument->pattern);
        }
        buffer_add_text(dump->out, pattern->constructor.spread.source ? " .." : "");
        break;
    default:
        open_node(dump, pattern->kind == AIKEN_SYNTAX_PATTERN_LIST   ? "list"
                        : pattern->kind == AIKEN_SYNTAX_PATTERN_PAIR ? "pair"
                                                                     : "tuple");
        VEC_EACH (item, pattern->list.items) {
            dump_pattern(dump, *item);
        }
        if (pattern->list.tail) {
            buffer_add_text(dump->out, " ..");
            dump_pattern(dump, pattern->list.tail);
        }
    }
    close_node(dump);
}

static void dump_expression(Dump *dump, const AikenSyntax *syntax);

static void dump_binder(Dump *dump, const AikenBinder *binder) {
    open_node(dump, "bind");
    dump_word(dump, binder->label, ":");
    if (binder->pattern) {
        dump_pattern(dump, binder->pattern);
    }
    dump_annotation(dump, binder->annotation);
    dump_expression(dump, binder->via);
    close_node(dump);
}

static void dump_binders(Dump *dump, AikenBinderList binders) {
    VEC_EACH (binder, binders) {
        dump_binder(dump, binder);
    }
}

static void dump_list(Dump *dump, AikenSyntaxList items) {
    VEC_EACH (item, items) {
        dump_expression(dump, *item);
    }
}

static void dump_if(Dump *dump, const AikenSyntax *syntax) {
    VEC_EACH (branch, syntax->conditional.branches) {
        open_line(dump, "branch");
        dump_expression(dump, branch->condition);
        if (branch->is) {
            dump_binder(dump, branch->is);
        }
        dump_expression(dump, branch->body);
        close_line(dump);
    }
    open_line(dump, "else");
    dump_expression(dump, syntax->conditional.otherwise);
    close_line(dump);
}

static void dump_when(Dump *dump, const AikenSyntax *syntax) {
    dump_expression(dump, syntax->when.subject);
    VEC_EACH (clause, syntax->when.clauses) {
        open_line(dump, "clause");
        VEC_EACH (pattern, clause->patterns) {
            dump_pattern(dump, *pattern);
        }
        dump_expression(dump, clause->body);
        close_line(dump);
    }
}

static void dump_children(Dump *dump, const AikenSyntax *syntax) {
    switch (syntax->kind) {
    case AIKEN_SYNTAX_STRING:
        buffer_add_text(dump->out, " #");
        buffer_add_hex(dump->out, syntax->string);
        break;
    case AIKEN_SYNTAX_LIST:
        dump_list(dump, syntax->list.items);
        buffer_add_text(dump->out, syntax->list.tail ? " .." : "");
        dump_expression(dump, syntax->list.tail);
        break;
    case AIKEN_SYNTAX_CALL:
    case AIKEN_SYNTAX_UPDATE:
        dump_expression(dump, syntax->call.callee);
        dump_expression(dump, syntax->call.base);
        VEC_EACH (argument, syntax->call.arguments) {
            dump_word(dump, argument->label, ":");
            dump_expression(dump, argument->value);
        }
        break;
    case AIKEN_SYNTAX_MEMBER:
    case AIKEN_SYNTAX_INDEX:
        dump_expression(dump, syntax->member.owner);
        dump_word(dump, syntax->member.label, "");
        break;
    case AIKEN_SYNTAX_LAMBDA:
        dump_binders(dump, syntax->lambda.parameters);
        dump_annotation(dump, syntax->lambda.result);
        dump_expression(dump, syntax->lambda.body);
        break;
    case AIKEN_SYNTAX_OPERATOR:
        buffer_printf(dump->out, " %s", aiken_operator_text(syntax->operation));
        break;
    case AIKEN_SYNTAX_CHAIN:
        dump_expression(dump, syntax->chain.first);
        VEC_EACH (link, syntax->chain.links) {
            buffer_printf(dump->out, " %s", aiken_operator_text(link->operation));
            dump_expression(dump, link->operand);
        }
        break;
    case AIKEN_SYNTAX_PIPELINE:
        dump_list(dump, syntax->pipeline.stages);
        break;
    case AIKEN_SYNTAX_IF:
        dump_if(dump, syntax);
        break;
    case AIKEN_SYNTAX_WHEN:
        dump_when(dump, syntax);
        break;
    case AIKEN_SYNTAX_BLOCK:
        VEC_EACH (item, syntax->items) {
            open_line(dump, "do");
            dump_expression(dump, *item);
            close_line(dump);
        }
        break;
    case AIKEN_SYNTAX_ASSIGNMENT:
        buffer_add_text(dump->out, syntax->assignment.is_expect ? " expect" : " let");
        dump_binders(dump, syntax->assignment.binders);
        buffer_add_text(dump->out, syntax->assignment.is_backpass ? " <-" : " =");
        dump_expression(dump, syntax->assignment.value);
        break;
    case AIKEN_SYNTAX_TUPLE:
    case AIKEN_SYNTAX_PAIR:
    case AIKEN_SYNTAX_AND:
    case AIKEN_SYNTAX_OR:
    case AIKEN_SYNTAX_TRACE:
        dump_list(dump, syntax->items);
        break;
    default:
        dump_expression(dump, syntax->kind == AIKEN_SYNTAX_ERROR ? NULL : syntax->operand);
    }
}

static void dump_expression(Dump *dump, const AikenSyntax *syntax) {
    static const char *const heads[] = {
        [AIKEN_SYNTAX_ERROR] = "error",
        [AIKEN_SYNTAX_STRING] = "string",
        [AIKEN_SYNTAX_LIST] = "list",
        [AIKEN_SYNTAX_TUPLE] = "tuple",
        [AIKEN_SYNTAX_PAIR] = "pair",
        [AIKEN_SYNTAX_CALL] = "call",
        [AIKEN_SYNTAX_UPDATE] = "update",
        [AIKEN_SYNTAX_MEMBER] = "member",
        [AIKEN_SYNTAX_INDEX] = "index",
        [AIKEN_SYNTAX_LAMBDA] = "fn",
        [AIKEN_SYNTAX_OPERATOR] = "operator",
        [AIKEN_SYNTAX_NOT] = "not",
        [AIKEN_SYNTAX_NEGATE] = "negate",
        [AIKEN_SYNTAX_QUESTION] = "question",
        [AIKEN_SYNTAX_CHAIN] = "chain",
        [AIKEN_SYNTAX_PIPELINE] = "pipeline",
        [AIKEN_SYNTAX_AND] = "and",
        [AIKEN_SYNTAX_OR] = "or",
        [AIKEN_SYNTAX_IF] = "if",
        [AIKEN_SYNTAX_WHEN] = "when",
        [AIKEN_SYNTAX_BLOCK] = "block",
        [AIKEN_SYNTAX_ASSIGNMENT] = "assign",
        [AIKEN_SYNTAX_TRACE] = "trace",
        [AIKEN_SYNTAX_FAIL] = "fail",
        [AIKEN_SYNTAX_TODO] = "todo",
    };
    if (!syntax) {
        return;
    }
    context_check_stack(dump->context, syntax->span);
    if (syntax->kind == AIKEN_SYNTAX_INTEGER) {
        dump_integer(dump, syntax->integer);
    } else if (syntax->kind == AIKEN_SYNTAX_BYTES) {
        dump_bytes(dump, syntax->bytes);
    } else if (!heads[syntax->kind]) {
        buffer_printf(dump->out, " %s", syntax->name->text);
    } else {
        open_node(dump, heads[syntax->kind]);
        dump_children(dump, syntax);
        close_node(dump);
    }
}

static void dump_decorators(Dump *dump, AikenDecoratorList decorators) {
    VEC_EACH (decorator, decorators) {
        if (decorator->is_list) {
            buffer_add_text(dump->out, " @list");
        } else {
            buffer_printf(dump->out, " @%llu", (unsigned long long)decorator->tag);
        }
    }
}

static void dump_declaration(Dump *dump, const AikenDeclaration *declaration) {
    static const char *const expectations[] = {"", " fail", " fail-once"};
    dump_word(dump, declaration->name, "");
    buffer_printf(dump->out, "%s%s%s", declaration->is_public ? " pub" : "",
                  declaration->is_opaque ? " opaque" : "", expectations[declaration->expectation]);
    dump_decorators(dump, declaration->decorators);
    VEC_EACH (parameter, declaration->type_parameters) {
        dump_word(dump, *parameter, "");
    }
    dump_binders(dump, declaration->parameters);
    dump_annotation(dump, declaration->annotation);
    dump_expression(dump, declaration->body);
    VEC_EACH (constructor, declaration->constructors) {
        open_line(dump, constructor->name.name->text);
        dump_decorators(dump, constructor->decorators);
        VEC_EACH (field, constructor->fields) {
            dump_word(dump, field->label, ":");
            dump_annotation(dump, field->annotation);
        }
        close_line(dump);
    }
    VEC_EACH (handler, declaration->handlers) {
        open_line(dump, "handler");
        dump_declaration(dump, *handler);
        close_line(dump);
    }
}

const char *aiken_declaration_keyword(AikenDeclarationKind kind) {
    static const char *const keywords[] = {
        [AIKEN_DECLARE_FUNCTION] = "fn",     [AIKEN_DECLARE_CONSTANT] = "const",
        [AIKEN_DECLARE_TEST] = "test",       [AIKEN_DECLARE_BENCH] = "bench",
        [AIKEN_DECLARE_HANDLER] = "handler", [AIKEN_DECLARE_VALIDATOR] = "validator",
        [AIKEN_DECLARE_TYPE] = "type",       [AIKEN_DECLARE_ALIAS] = "type",
    };
    return keywords[kind];
}

void aiken_syntax_dump(Context *context, const AikenFile *file, Buffer *out) {
    Dump dump = {context, out};
    VEC_EACH (import, file->imports) {
        buffer_printf(out, "(use %s", import->path->text);
        dump_word(&dump, import->alias, ":");
        VEC_EACH (name, import->names) {
            dump_word(&dump, name->alias, ":");
            dump_word(&dump, name->name, "");
        }
        buffer_add_text(out, ")\n");
    }
    VEC_EACH (declaration, file->declarations) {
        buffer_printf(out, "(%s", aiken_declaration_keyword((*declaration)->kind));
        dump_declaration(&dump, *declaration);
        buffer_add_text(out, ")\n");
    }
}
