// Runs a scenario's steps, and holds each to what the file expects of it.
#include "algorand/avm/client/scenario.h"

#include "algorand/avm/teal/address.h"
#include "core/path.h"

#include <inttypes.h>

static void check_keys(Scenario *scenario, const Json *object, const char *allowed) {
    if (object->kind != JSON_OBJECT) {
        scenario_reject(scenario, object, "expected an object");
    }
    StrList keys = str_split(scenario->arena, str_from(allowed), ' ');
    VEC_EACH (member, object->children) {
        bool known = false;
        VEC_EACH (key, keys) {
            known |= str_equal(*key, (*member)->key);
        }
        if (!known) {
            scenario_reject(scenario, *member, "`%s` means nothing here; the keys are: %s",
                            (*member)->key.data, allowed);
        }
    }
}

// NULL for "", which is a bare call.
static const AvmMethod *find_method(Scenario *scenario, const Json *name) {
    const AvmMethod *found = NULL;
    VEC_EACH (method, scenario->contract->methods) {
        if (str_equal(method->name, name->text) || str_equal(method->signature, name->text)) {
            if (found) {
                scenario_reject(scenario, name,
                                "several methods have this name: give the signature, such as `%s`",
                                method->signature.data);
            }
            found = method;
        }
    }
    if (name->kind != JSON_STRING || (!found && name->text.length)) {
        scenario_reject(scenario, name, "`%s` has no such method", scenario->contract->name.data);
    }
    return found;
}

static AvmAction choose_action(Scenario *scenario, const Json *stated, unsigned allowed) {
    if (!stated) {
        return allowed ? (AvmAction)__builtin_ctz(allowed) : AVM_NO_OP;
    }
    int action = avm_action_named(stated->text);
    if (action < 0) {
        scenario_reject(scenario, stated, "expected an action, such as \"OptIn\"");
    }
    return (AvmAction)action;
}

static AvmGroup build_call(Scenario *scenario, const Json *step, const AvmMethod *method,
                           Str sender) {
    Arena *arena = scenario->arena;
    AvmActions actions = method ? method->actions : scenario->contract->bare_actions;
    AvmAction action = choose_action(scenario, json_get(step, "action"),
                                     scenario->application ? actions.call : actions.create);
    AvmCall call = {method, scenario->application, action, sender};
    const Json *arguments = json_get(step, "args");
    size_t count = method ? method->arguments.count : 0;
    if (arguments ? arguments->kind != JSON_ARRAY || arguments->children.count != count
                  : count > 0) {
        scenario_reject(scenario, arguments ? arguments : step, "`%s` takes a list of %zu `args`",
                        method ? method->signature.data : "a bare call", count);
    }
    AvmGroup group = {0};
    for (size_t i = 0; i < count; i++) {
        const AbiType *type = method->arguments.items[i];
        const Json *value = arguments->children.items[i];
        if (type->kind == ABI_TRANSACTION) {
            VEC_PUSH(arena, &group,
                     scenario_transaction(scenario, value, avm_type_named(type->name), sender));
        } else {
            VEC_PUSH(arena, &call.arguments, scenario_encode(scenario, type, value));
        }
    }
    VEC_PUSH(arena, &group, avm_contract_call(arena, scenario->contract, call));
    return group;
}

static void check_failure(Scenario *scenario, const Json *step, AvmOutcome outcome) {
    AvmOrigin origin = {0};
    VEC_EACH (place, outcome.places) {
        if (avm_contract_origin(scenario->arena, scenario->contract, *place, &origin)) {
            break;
        }
    }
    const char *reason =
        origin.message ? str_format(scenario->arena, "%s: %s", outcome.failure, origin.message).data
                       : outcome.failure;
    const Json *expected = json_get(step, "fails");
    if (expected && !outcome.unsupported &&
        (expected->kind == JSON_STRING ? strstr(reason, expected->text.data) != NULL
                                       : expected->boolean)) {
        buffer_printf(scenario->out, "  failed as expected: %s\n", reason);
        return;
    }
    Context *context = scenario->context;
    size_t reported = context->diagnostics.count;
    const Source *source = origin.file ? source_load(context, origin.file, NO_SPAN) : NULL;
    diagnostic_truncate(context, reported); // without the source, the TEAL shows the place
    Span span = origin.teal.source ? origin.teal : scenario_span(scenario, step);
    if (source) {
        Str line = str_trim(source_line(source, origin.line));
        span = (Span){source, (uint32_t)(line.data - source->text.data)};
        span.end = span.start + (uint32_t)line.length;
    }
    Diagnostic *error = diagnostic_error(context, span, "%s", reason);
    diagnostic_label(error, scenario_span(scenario, step), "in this step");
    if (outcome.out_of_budget) {
        diagnostic_hint(
            error,
            "`\"budget\": N` in the step adds to its budget, as more calls in the group would");
    }
    context_stop(context);
}

static void check_result(Scenario *scenario, const Json *step, const AbiType *type, Str result) {
    Buffer shown = {.arena = scenario->arena};
    if (!abi_write_json(&(JsonWriter){.out = &shown}, type, result)) {
        shown.length = 0;
        teal_print_value(AVM_BYTES(result), &shown);
    }
    buffer_printf(scenario->out, "  returned %s\n", buffer_str(&shown).data);
    const Json *expected = json_get(step, "returns");
    if (expected && !str_equal(result, scenario_encode(scenario, type, expected))) {
        scenario_reject(scenario, expected, "the method returned %s instead", shown.data);
    }
}

static void name_id(Scenario *scenario, Str name, uint64_t id) {
    map_put_str(scenario->arena, &scenario->ids, name, ARENA_MAKE(scenario->arena, uint64_t, id));
}

static void finish_step(Scenario *scenario, const Json *step, const AvmMethod *method,
                        const AvmTransaction *last, AvmOutcome outcome) {
    uint64_t id = last->fields[AVM_TXN_CREATED_APPLICATION_ID].integer;
    if (id && !scenario->application && !json_get(step, "send")) {
        scenario->application = id;
        name_id(scenario, STR("app"), id);
        map_put_str(scenario->arena, &scenario->account_names,
                    avm_application_address(scenario->arena, id), "app");
    }
    id += last->fields[AVM_TXN_CREATED_ASSET_ID].integer;
    if (id) {
        buffer_printf(scenario->out, "  created %s %" PRIu64 "\n",
                      last->fields[AVM_TXN_CREATED_ASSET_ID].integer ? "asset" : "application", id);
    }
    Str result;
    bool has_result = method && method->result && avm_call_result(last, &result);
    scenario_show_effects(scenario, last, has_result, outcome.mark);
    if (has_result) {
        check_result(scenario, step, method->result, result);
        id = str_is(method->result->name, "uint64") ? avm_bytes_integer(result) : id;
    } else if (json_get(step, "returns")) {
        scenario_reject(scenario, json_get(step, "returns"), "the step returned nothing");
    }
    if (outcome.cost) {
        buffer_printf(scenario->out, "  cost %" PRIu64 "\n", outcome.cost);
    }
    const Json *fails = json_get(step, "fails");
    if (fails && (fails->kind != JSON_BOOL || fails->boolean)) {
        scenario_reject(scenario, fails, "the step succeeded, but should have failed");
    }
    if (json_text(json_get(step, "as"))) {
        name_id(scenario, json_get(step, "as")->text, id);
    }
}

static uint64_t optional_integer(Scenario *scenario, const Json *step, const char *key,
                                 uint64_t otherwise) {
    const Json *value = json_get(step, key);
    return value ? scenario_integer(scenario, value) : otherwise;
}

static void run_step(Scenario *scenario, const Json *step, bool trace) {
    check_keys(scenario, step, "call send args sender action fee budget wait returns fails as");
    const Json *name = json_get(step, "call");
    const Json *fields = json_get(step, "send");
    if (!name == !fields) {
        scenario_reject(scenario, step, "a step has either `call` or `send`");
    }
    const Json *sender = json_get(step, "sender");
    sender = sender ? sender : &(const Json){JSON_STRING, .text = STR("creator")};
    Str address = scenario_account(scenario, sender);
    const AvmMethod *method = name ? find_method(scenario, name) : NULL;
    AvmGroup group = {0};
    if (name) {
        group = build_call(scenario, step, method, address);
    } else {
        VEC_PUSH(scenario->arena, &group,
                 scenario_transaction(scenario, fields, AVM_TYPE_UNKNOWN, address));
    }
    AvmValue *last = VEC_LAST(group)->fields;
    last[AVM_TXN_FEE].integer = optional_integer(scenario, step, "fee", last[AVM_TXN_FEE].integer);
    ledger_wait(scenario->ledger, optional_integer(scenario, step, "wait", 0));
    const char *title = method ? method->signature.data
                        : name ? "a bare call"
                               : avm_type_names[last[AVM_TXN_TYPE_ENUM].integer];
    buffer_printf(scenario->out, "%s from %s\n", title, sender->text.data);

    uint64_t budget = MIN(optional_integer(scenario, step, "budget", 0), LIMIT_AVM_EXTRA_BUDGET);
    AvmOptions options = {budget, trace ? scenario_show_instruction : NULL, scenario};
    AvmOutcome outcome =
        avm_submit(scenario->context, scenario->arena, scenario->ledger, group, options);
    if (outcome.failure) {
        check_failure(scenario, step, outcome);
    } else {
        finish_step(scenario, step, method, VEC_LAST(group), outcome);
    }
}

static AvmTemplates read_templates(Scenario *scenario, const Json *object) {
    AvmTemplates templates = {0};
    for (size_t i = 0; object && i < object->children.count; i++) {
        const Json *member = object->children.items[i];
        AvmValue value = member->kind == JSON_STRING
                             ? AVM_BYTES(scenario_bytes(scenario, member))
                             : AVM_INTEGER(scenario_integer(scenario, member));
        map_put_str(scenario->arena, &templates.values, member->key,
                    arena_copy(scenario->arena, &value, sizeof value));
    }
    return templates;
}

void avm_scenario_run(Context *context, const Source *source, bool trace, Buffer *out) {
    Scenario scenario = {context, context->arena, source, out, ledger_create(context->arena)};
    const Json *root = json_parse_source(context, source);
    if (!root) {
        return;
    }
    check_keys(&scenario, root, "contract templates steps");
    const Json *path = json_get(root, "contract");
    const Json *steps = json_get(root, "steps");
    if (!json_text(path) || !steps || steps->kind != JSON_ARRAY) {
        scenario_reject(
            &scenario, root,
            "a scenario has `contract`, the path of an ARC-56 file, and a list of `steps`");
    }
    AvmTemplates templates = read_templates(&scenario, json_get(root, "templates"));
    const char *file =
        path_join(context->arena, path_parent(context->arena, source->path), path->text.data);
    scenario.contract =
        avm_contract_load(context, file, scenario_span(&scenario, path), &templates);
    for (size_t i = 0; scenario.contract && i < steps->children.count; i++) {
        run_step(&scenario, steps->children.items[i], trace);
    }
}
