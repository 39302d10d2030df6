// Reads signatures, and checks calls against them.
#include "algorand/algopy/builders/classes.h"

typedef struct {
    ParameterList parameters;
    StrList types;      // one per parameter
    CStringList wanted; // the parameters marked `!`
} Signature;

Str member_name(const Member *member) {
    return (Str){member->signature, strcspn(member->signature, "( ")};
}

const Member *member_find(const Member *table, const char *name) {
    for (const Member *member = table; member && member->signature; member++) {
        if (member->signature[0] == name[0] && str_is(member_name(member), name)) {
            return member;
        }
    }
    return NULL;
}

// Takes from `text` all before the first `separator` outside brackets, and the separator.
static Str take_piece(Str *text, char separator) {
    size_t end = 0;
    for (int depth = 0; end < text->length && (depth || text->data[end] != separator); end++) {
        depth += (text->data[end] == '[') - (text->data[end] == ']');
    }
    Str piece = str_trim(str_slice(*text, 0, end));
    *text = str_slice(*text, MIN(end + 1, text->length), text->length);
    return piece;
}

static void add_parameter(Arena *arena, Signature *signature, Str text, bool keyword_only) {
    Str name = take_piece(&text, ':');
    char mark = name.data[name.length - 1];
    Parameter parameter = {.optional = mark == '?' || mark == '!',
                           .keyword_only = keyword_only,
                           .variadic = name.data[0] == '*'};
    name = str_slice(name, parameter.variadic, name.length - parameter.optional);
    parameter.name = str_copy(arena, name).data;
    if (mark == '!') {
        VEC_PUSH(arena, &signature->wanted, parameter.name);
    }
    VEC_PUSH(arena, &signature->parameters, parameter);
    VEC_PUSH(arena, &signature->types, str_trim(text));
}

static Signature parse_parameters(Arena *arena, const char *text) {
    Signature signature = {0};
    const char *start = strchr(text, '(') + 1;
    Str rest = {start, strcspn(start, ")")};
    bool keyword_only = false;
    while (rest.length) {
        Str piece = take_piece(&rest, ',');
        if (str_is(piece, "/")) {
            VEC_EACH (parameter, signature.parameters) {
                parameter->positional_only = true;
            }
        } else if (!str_is(piece, "*")) {
            add_parameter(arena, &signature, piece, keyword_only);
        }
        keyword_only |= piece.data[0] == '*';
    }
    return signature;
}

static const PyType *exported_type(Library *library, Str spelling) {
    const PyType *type = map_get_str(&library->signature_types, spelling);
    if (type) {
        return type;
    }
    Str name = spelling;
    Str first = take_piece(&name, '.');
    const char *module =
        name.length ? str_format(library->arena, "algopy.%.*s", STR_ARG(first)).data : "algopy";
    const char *text = str_copy(library->arena, name.length ? name : first).data;
    Builder *found = library_lookup(library, module, text, NO_SPAN);
    if (!found) {
        found = library_lookup(library, "builtins", text, NO_SPAN);
    }
    type = builder_named_type(found);
    CONTEXT_ASSERT(library->context, type);
    map_put_str(library->arena, &library->signature_types, spelling, type);
    return type;
}

static const PyType *spelt_type(Library *library, Str spelling, const PyType *self) {
    if (str_is(spelling, "Self")) {
        return self;
    }
    if (str_is(spelling, "Item")) {
        return self->item;
    }
    if (str_is(spelling, "Key")) {
        return self->key;
    }
    if (str_is(spelling, "None")) {
        return &pytype_none;
    }
    if (str_is(spelling, "Never")) {
        return &pytype_never;
    }
    if (!str_starts_with(spelling, STR("tuple["))) {
        return exported_type(library, spelling);
    }
    PyTypeList items = {0};
    for (Str rest = str_slice(spelling, strlen("tuple["), spelling.length - 1); rest.length;) {
        VEC_PUSH(library->arena, &items, spelt_type(library, take_piece(&rest, ','), self));
    }
    return pytype_tuple(library, items);
}

// Whether it is one of the spellings that stand for many types.
static bool is_wildcard(Str spelling) {
    return str_is(spelling, "object") || str_is(spelling, "type") || str_is(spelling, "tuple");
}

static bool wildcard_takes(Str spelling, const Builder *value) {
    if (str_is(spelling, "type")) {
        return builder_named_type(value) != NULL;
    }
    return str_is(spelling, "object") || (value->type && pytype_is_any_tuple(value->type));
}

static Builder *type_listed_literal(Library *library, Builder *value, Str spelling,
                                    const PyType *self) {
    while (spelling.length) {
        Str option = take_piece(&spelling, '|');
        const PyType *type = is_wildcard(option) ? NULL : spelt_type(library, option, self);
        type = type == &pytype_bytes_backed ? &pytype_bytes : type;
        if (type && type->class->literal == value->type->kind) {
            return builder_convert_literal(library, value, type);
        }
    }
    return value;
}

static Builder *report_mismatch(Library *library, Builder *value, Str spelling,
                                const PyType *self) {
    Buffer expected = {.arena = library->arena};
    while (spelling.length) {
        Str option = take_piece(&spelling, '|');
        const char *separator = spelling.length ? ", " : " or ";
        buffer_add_text(&expected, expected.length ? separator : "");
        if (is_wildcard(option)) {
            buffer_printf(&expected, "a %.*s", STR_ARG(option));
        } else {
            buffer_printf(&expected, "`%s`", spelt_type(library, option, self)->name);
        }
    }
    return library_error(library, value->span, "expected %s, found %s", buffer_str(&expected).data,
                         builder_describe(library, value));
}

static Builder *check_value(Library *library, Builder *value, Str spelling, const PyType *self) {
    context_check_stack(library->context, value->span);
    if (builder_is_poison(value)) {
        return value;
    }
    // In `count or 1`, the literal takes its type here, and the two may then agree.
    if (value->type && value->type->kind == PYTYPE_UNION && !is_wildcard(spelling)) {
        Builder *left = check_value(library, value->operands->left, spelling, self);
        Builder *right = check_value(library, value->operands->right, spelling, self);
        return builder_value(
            library, builder_boolean(library, left, value->operands->op, right, value->span));
    }
    for (Str rest = spelling; rest.length;) {
        Str option = take_piece(&rest, '|');
        if (is_wildcard(option)) {
            if (wildcard_takes(option, value)) {
                return value;
            }
        } else if (value->type && pytype_fits(value->type, spelt_type(library, option, self))) {
            if (pytype_is_literal(value->type)) {
                return type_listed_literal(library, value, spelling, self);
            }
            bool has_node = value->type->kind != PYTYPE_OP_OPTION && !builder_named_type(value);
            return has_node ? builder_value(library, value) : value;
        }
    }
    BigInt number;
    if (value->type == &pytype_bool && str_ends_with(spelling, STR("| int")) &&
        literal_number(value, &number)) {
        return check_value(library, builder_of_int(library, number, value->span), spelling, self);
    }
    if (spelling.length && !is_wildcard(spelling) && !memchr(spelling.data, '|', spelling.length)) {
        return builder_expect(library, value, spelt_type(library, spelling, self));
    }
    return report_mismatch(library, value, spelling, self);
}

Builder *signature_check(Library *library, Builder *value, const char *type, const PyType *self) {
    return check_value(library, value, str_from(type), self);
}

static Call call_begin(Library *library, const Member *member, Builder *self, Span span) {
    Call call = {.library = library, .member = member, .self = self, .span = span};
    if (self) {
        call.type = self->type ? self->type : builder_named_type(self);
    }
    const char *arrow = strstr(member->signature, "-> ");
    if (arrow) {
        call.result = spelt_type(library, str_from(arrow + strlen("-> ")), call.type);
    }
    return call;
}

static void complain_of_missing(const Call *call, const char *callee, CStringList wanted) {
    VEC_EACH (name, wanted) {
        bool given = false;
        VEC_EACH (argument, call->arguments) {
            given |= strcmp(argument->name, *name) == 0;
        }
        if (!given) {
            library_complain(call->library, call->span, "call-arg", "`%s` needs the argument `%s`",
                             callee, *name);
        }
    }
}

static Builder *check_argument(const Call *call, Builder *value, Str spelling) {
    const PyClass *class = call->type ? call->type->class : &class_opaque;
    bool constructs_from_literal = call->member == &class->constructor && !call->type->generic &&
                                   value->type && pytype_is_literal(value->type) &&
                                   class->literal == value->type->kind;
    return constructs_from_literal ? builder_convert_literal(call->library, value, call->type)
                                   : check_value(call->library, value, spelling, call->type);
}

// After a wrong call, a stand-in of the result's type lets its uses be checked too.
static Builder *failed_result(const Call *call) {
    const PyType *type = call->result;
    if (!type || !type->wtype || type->generic) {
        return builder_poison(call->library, call->span);
    }
    return call_result(call,
                       expr_op(call->library, call->span, type->wtype, "err", NULL, (AwstList){0}));
}

Builder *member_call(Library *library, const Member *member, Builder *self, ArgumentList arguments,
                     Span span) {
    Call call = call_begin(library, member, self, span);
    call.written = arguments;
    Signature signature = parse_parameters(library->arena, member->signature);
    const char *callee = str_copy(library->arena, member_name(member)).data;
    size_t *places =
        builder_match_arguments(library, callee, signature.parameters, arguments, span);
    if (!places) {
        return failed_result(&call);
    }
    call.values = ARENA_ARRAY(library->arena, Builder *, signature.parameters.count);
    bool valid = true;
    for (size_t i = 0; i < arguments.count; i++) {
        const Parameter *parameter = &signature.parameters.items[places[i]];
        Builder *value =
            check_argument(&call, arguments.items[i].value, signature.types.items[places[i]]);
        valid &= !builder_is_poison(value);
        if (parameter->variadic) {
            VEC_PUSH(library->arena, &call.rest, value);
        } else {
            call.values[places[i]] = value;
            VEC_PUSH(library->arena, &call.arguments, (Argument){parameter->name, value});
        }
    }
    complain_of_missing(&call, callee, signature.wanted);
    return valid ? member->build(&call) : failed_result(&call);
}

typedef struct {
    const Member *member;
    Builder *self;
} BoundMember;

static Builder *bound_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    const BoundMember *bound = self->data;
    return member_call(library, bound->member, bound->self, arguments, span);
}

static const BuilderActions bound_actions = {.noun = "a function", .call = bound_call};

Builder *member_get(Library *library, const Member *member, Builder *self, Span span) {
    if (member->signature[member_name(member).length] == '(') {
        BoundMember *bound = ARENA_MAKE(library->arena, BoundMember, member, self);
        return builder_create(library, &bound_actions, bound, span);
    }
    Call call = call_begin(library, member, self, span);
    return member->build(&call);
}

Builder *call_result(const Call *call, AwstExpr *expr) {
    return builder_of_expr(call->library, call->result, expr);
}

const char *call_text(const Call *call, size_t index) {
    Builder *value = call->values[index];
    Str text = {0};
    if (!value || value->type == &pytype_none) {
        return NULL;
    }
    if (!builder_str_value(value, &text)) {
        library_error(call->library, value->span, "this must be one string, known when compiling");
    }
    return str_copy(call->library->arena, text).data;
}

Builder *build_cast(Call *call) {
    return call_result(call,
                       expr_cast(call->library, call->span, call->result->wtype, call->self->expr));
}

Builder *build_decode(Call *call) {
    return call_result(call, AWST_NEW(call->library->arena, ARC4Decode, call->span,
                                      call->result->wtype, .value = call->self->expr));
}

Builder *build_copy(Call *call) {
    return call_result(call, expr_copy(call->library, call->span, call->self->expr));
}
