// Reads the decorators and signatures of subroutines, methods and logic signatures.
#include "algorand/algopy/body/body.h"

static Span last_header_part(const PyNode *node) {
    Span last = node->function_def.name_span;
    if (node->function_def.returns) {
        return node->function_def.returns->span;
    }
    // Without a result, the colon is the first one outside the parameters' brackets.
    Str text = node->span.source->text;
    uint32_t limit = node->function_def.body.count ? node->function_def.body.items[0]->span.start
                                                   : node->span.end;
    for (int depth = 0; last.end < limit && (depth > 0 || text.data[last.end] != ':'); last.end++) {
        depth += (text.data[last.end] == '(') - (text.data[last.end] == ')');
    }
    return last;
}

UserFunction *function_create(Module *module, UserClass *owner, const PyNode *node) {
    Arena *arena = module->program->arena;
    UserFunction *function = ARENA_MAKE(arena, UserFunction, module, node, .owner = owner);
    function->name = node->function_def.name;
    function->id =
        str_format(arena, "%s.%s", owner ? owner->id : module->name->text, function->name->text)
            .data;
    function->header = header_span(node, last_header_part(node));
    function->span = function->header;
    if (node->function_def.decorator_list.count) {
        function->span =
            span_join(function->span, node->function_def.decorator_list.items[0]->span);
    }
    return function;
}

bool function_is_trivial(const UserFunction *function) {
    PyNodeList body = function->node->function_def.body;
    size_t first = docstring_text(body) ? 1 : 0;
    if (body.count != first + 1) {
        return body.count == first;
    }
    const PyNode *only = body.items[first];
    return only->kind == PY_PASS || statement_is_ellipsis(only) ||
           (only->kind == PY_RAISE && only->raise.exc &&
            str_starts_with(span_text(only->raise.exc->span), STR("NotImplementedError")));
}

static void add_parameter(Scope *scope, UserFunction *function, const PyNode *node,
                          Parameter parameter) {
    Arena *arena = scope->program->arena;
    if (function->owner && !function->self_name && !parameter.keyword_only) {
        function->self_name = node->arg.arg;
        return;
    }
    parameter.name = node->arg.arg->text;
    VEC_EACH (earlier, function->parameters) {
        if (earlier->name == parameter.name) {
            library_error(scope->library, node->span, "there is already a parameter `%s`",
                          parameter.name);
        }
    }
    // By an old convention, a name with two leading underscores is given by position only.
    parameter.positional_only |= !parameter.keyword_only &&
                                 str_starts_with(str_from(parameter.name), STR("__")) &&
                                 !str_ends_with(str_from(parameter.name), STR("__"));
    const PyType *type = &pytype_poison;
    if (!node->arg.annotation) {
        library_error(scope->library, node->span, "the parameter `%s` needs a type",
                      parameter.name);
    } else {
        type = annotation_type(scope, node->arg.annotation);
    }
    const WType *wtype = pytype_wtype(scope->library, type, node->span);
    if (wtype == &wtype_void && type != &pytype_poison) {
        library_error(scope->library, node->span, "a parameter cannot be `%s`", type->name);
    }
    bool is_valid = wtype && wtype != &wtype_void;
    VEC_PUSH(arena, &function->parameters, parameter);
    VEC_PUSH(arena, &function->parameter_types, is_valid ? type : &pytype_poison);
    VEC_PUSH(arena, &function->arguments,
             AWST_NEW(arena, SubroutineArgument, node->span, NULL, .name = parameter.name,
                      .wtype = wtype));
}

static void refuse_defaults(Scope *scope, PyNodeList defaults) {
    VEC_EACH (value, defaults) {
        if (*value) {
            library_error(scope->library, (*value)->span,
                          "a parameter cannot have a default value");
        }
    }
}

static void read_parameters(Scope *scope, UserFunction *function) {
    const PyNode *list = function->node->function_def.args;
    VEC_EACH (node, list->arguments.posonlyargs) {
        add_parameter(scope, function, *node, (Parameter){.positional_only = true});
    }
    VEC_EACH (node, list->arguments.args) {
        add_parameter(scope, function, *node, (Parameter){0});
    }
    VEC_EACH (node, list->arguments.kwonlyargs) {
        add_parameter(scope, function, *node, (Parameter){.keyword_only = true});
    }
    const PyNode *variadic =
        list->arguments.vararg ? list->arguments.vararg : list->arguments.kwarg;
    if (variadic) {
        library_error(
            scope->library, variadic->span,
            "a function takes a fixed number of arguments, so `*` and `**` cannot be used");
    }
    refuse_defaults(scope, list->arguments.defaults);
    refuse_defaults(scope, list->arguments.kw_defaults);
    if (function->owner && !function->self_name) {
        library_error(scope->library, function->header,
                      "a method needs `self` as its first parameter");
    }
}

static void read_result(Scope *scope, UserFunction *function) {
    const PyNode *returns = function->node->function_def.returns;
    function->result = &pytype_poison;
    if (returns) {
        const PyType *type = annotation_type(scope, returns);
        if (pytype_wtype(scope->library, type, returns->span)) {
            function->result = type;
        }
        return;
    }
    if (function->owner && name_is(function->name, "__init__") && function->parameters.count) {
        function->result = &pytype_none; // as type checkers take it
        return;
    }
    Diagnostic *error = diagnostic_error(scope->program->context, function->header,
                                         "`%s` needs a result type", function->name->text);
    diagnostic_hint(error, "add `-> None` if it returns nothing");
}

static void read_inline_option(Scope *scope, UserFunction *function, PyNodeList keywords) {
    VEC_EACH (keyword, keywords) {
        if (option_find(scope, *keyword, "`@subroutine`", (const char *[]){"inline", NULL}) < 0) {
            continue;
        }
        Str text;
        if (builder_str_value(expression_build(scope, (*keyword)->keyword.value), &text)) {
            option_choice(scope, *keyword, (const char *[]){"auto", NULL});
        } else {
            option_bool(scope, *keyword, &function->inlined);
        }
    }
}

// Why a function in this place cannot have the decorator, or NULL.
static const char *find_misplacement(const UserFunction *function, Marker marker) {
    const UserClass *owner = function->owner;
    if (owner && owner->kind == CLASS_CLIENT) {
        return marker == MARKER_ABIMETHOD ? NULL : "a client's methods take `@arc4.abimethod` only";
    }
    if (marker == MARKER_LOGICSIG) {
        return owner ? "a logic signature is a function of its own, not a method" : NULL;
    }
    if (owner &&
        (name_is(function->name, "__init__") || name_is(function->name, "approval_program") ||
         name_is(function->name, "clear_state_program"))) {
        return "the compiler calls this method itself, so it takes no decorator";
    }
    if (marker != MARKER_SUBROUTINE && !(owner && (owner->is_arc4 || owner->has_unknown_base))) {
        return "this decorator is for the methods of an `ARC4Contract`";
    }
    return NULL;
}

static void apply_marker(Scope *scope, UserFunction *function, const PyNode *decorator,
                         Marker marker) {
    const char *misplacement = find_misplacement(function, marker);
    if (misplacement) {
        library_error(scope->library, decorator->span, "%s", misplacement);
        return;
    }
    if (function->marker == marker) {
        library_error(scope->library, decorator->span, "this decorator is given twice");
        return;
    }
    if (function->marker) {
        Diagnostic *error = diagnostic_error(
            scope->program->context, function->owner ? function->header : decorator->span,
            "the decorators of `%s` exclude each other", function->name->text);
        diagnostic_label(error, function->marker_span, "keep either this one or the next");
        return;
    }
    function->marker = marker;
    function->marker_span = decorator->span;
    const PyNode *call = decorator->kind == PY_CALL ? decorator : NULL;
    PyNodeList keywords = call ? call->call.keywords : (PyNodeList){0};
    if (call && call->call.args.count) {
        library_error(scope->library, call->call.args.items[0]->span,
                      "a decorator's options are given by keyword");
    }
    if (marker == MARKER_SUBROUTINE) {
        read_inline_option(scope, function, keywords);
    } else if (marker == MARKER_LOGICSIG) {
        function->options = ARENA_NEW(scope->program->arena, ProgramOptions);
        options_read_program(scope, keywords, false, function->options);
    } else {
        function->config = arc4_method_config(function, call);
    }
}

// False after an error.
static bool read_decorator(Scope *scope, UserFunction *function, const PyNode *decorator) {
    size_t errors = scope->program->context->error_count;
    const PyNode *callee = decorator->kind == PY_CALL ? decorator->call.func : decorator;
    Builder *builder = expression_build(scope, callee);
    Marker marker = library_marker(builder);
    Standard standard =
        callee == decorator && function->owner ? reference_standard(builder) : STANDARD_NONE;
    if (marker >= MARKER_SUBROUTINE && marker <= MARKER_BAREMETHOD) {
        apply_marker(scope, function, decorator, marker);
    } else if (standard == STANDARD_ABSTRACT_METHOD) {
        function->is_abstract = true;
    } else if (standard == STANDARD_FINAL_DECORATOR) {
        function->is_final = true;
    } else if (standard == STANDARD_OVERRIDE) {
        function->is_override = true;
    } else if (builder_is_poison(builder)) {
        return false;
    } else {
        library_error(scope->library, decorator->span,
                      "`@%.*s` is not a decorator that compiles here",
                      STR_ARG(span_text(callee->span)));
    }
    return scope->program->context->error_count == errors;
}

static void check_program_result(Scope *scope, const UserFunction *function, Span span) {
    if (!pytype_fits(function->result, &pytype_bool) &&
        !pytype_fits(function->result, &pytype_uint64)) {
        library_error(scope->library, span,
                      "expected `%s` to return `bool` or `UInt64`, found `%s`",
                      function->name->text, function->result->name);
    }
}

static void check_special_method(Scope *scope, const UserFunction *method) {
    Str name = name_str(method->name);
    bool is_init = str_is(name, "__init__");
    bool is_program = str_is(name, "approval_program") || str_is(name, "clear_state_program");
    if (is_program) {
        check_program_result(scope, method, method->header);
        if (method->parameters.count) {
            library_error(scope->library, method->header, "`%s` takes only `self`", name.data);
        }
    } else if (is_init && !pytype_fits(method->result, &pytype_none)) {
        library_error(scope->library, method->header,
                      "expected `__init__` to return `None`, found `%s`", method->result->name);
    } else if (!is_init && str_starts_with(name, STR("__")) && str_ends_with(name, STR("__"))) {
        library_error(
            scope->library, method->header,
            "names such as `%s` belong to Python, and a contract can define only `__init__`",
            name.data);
    }
}

void function_declare(UserFunction *function) {
    if (function->declaration != PROGRESS_WAITING) {
        return;
    }
    function->declaration = PROGRESS_STARTED;
    Scope scope = function_scope(function);
    if (function->node->function_def.type_params.count) {
        library_error(scope.library, function->header, "a function cannot have type parameters");
    }
    read_parameters(&scope, function);
    read_result(&scope, function);
    bool decorated_well = true;
    VEC_EACH (decorator, function->node->function_def.decorator_list) {
        decorated_well &= read_decorator(&scope, function, *decorator);
    }
    if (function->marker == MARKER_LOGICSIG) {
        check_program_result(&scope, function, function->marker_span);
    } else if (function->owner && function->owner->kind == CLASS_CONTRACT) {
        check_special_method(&scope, function);
    } else if (!function->marker && decorated_well) {
        library_error(scope.library, function->header, "`%s` needs the decorator `%s`",
                      function->name->text, function->owner ? "@arc4.abimethod" : "@subroutine");
    }
    function->declaration = PROGRESS_DONE;
}
