// Instructions on boxes: the application's own, and with `app_box_*` those of another.
#include "algorand/avm/machine/run.h"

enum {
    LONGEST_BOX_NAME = 64,
    LARGEST_BOX = 32768,
};

static const AvmValue *existing_box(Frame *frame, RecordKey key) {
    const AvmValue *box = ledger_read(frame->run->ledger, key);
    RUN_REQUIRE(frame->run, box, "there is no such box");
    return box;
}

static void account_for(Frame *frame, RecordKey key, size_t size, int64_t sign) {
    Str owner = avm_application_address(frame->run->arena, key.id);
    run_count(frame->run, owner, AVM_ACCOUNT_TOTAL_BOXES, sign);
    run_count(frame->run, owner, AVM_ACCOUNT_TOTAL_BOX_BYTES,
              sign * (int64_t)(key.name.length + size));
}

static bool delete_box(Frame *frame, RecordKey key) {
    const AvmValue *box = ledger_read(frame->run->ledger, key);
    if (box) {
        account_for(frame, key, box->bytes.length, -1);
        ledger_delete(frame->run->ledger, key);
    }
    return box != NULL;
}

// Says whether the box is new.
static bool create_box(Frame *frame, RecordKey key, uint64_t size) {
    Ledger *ledger = frame->run->ledger;
    const AvmValue *box = ledger_read(ledger, key);
    RUN_REQUIRE(frame->run, size <= LARGEST_BOX, "a box holds at most %d bytes", LARGEST_BOX);
    RUN_REQUIRE(frame->run, !box || box->bytes.length == size, "the box exists with another size");
    if (!box) {
        account_for(frame, key, size, 1);
        Str zeros = {arena_alloc(ledger->arena, size), size};
        *ledger_edit(ledger, key) = AVM_BYTES(zeros);
    }
    return !box;
}

static void write_box(Frame *frame, RecordKey key, uint64_t start, Str bytes) {
    existing_box(frame, key);
    frame_overwrite(frame, ledger_edit(frame->run->ledger, key)->bytes, start, bytes);
}

// The content is cut, or padded with zeros, to the size.
static void rewrite_box(Frame *frame, RecordKey key, uint64_t size, Str content) {
    delete_box(frame, key);
    create_box(frame, key, size);
    write_box(frame, key, 0, str_slice(content, 0, MIN(content.length, size)));
}

static void splice_box(Frame *frame, RecordKey key, const AvmValue *in) {
    Arena *arena = frame->run->arena;
    Str old = existing_box(frame, key)->bytes;
    uint64_t start = in[0].integer;
    frame_cut(frame, old, start, in[1].integer);
    frame_cut(frame, old, start, in[2].bytes.length);
    Str head = str_concat(arena, str_slice(old, 0, start), in[2].bytes);
    rewrite_box(frame, key, old.length,
                str_concat(arena, head, str_slice(old, start + in[1].integer, old.length)));
}

// `in` holds the operands after the name.
static void run_box(Frame *frame, AvmOp op, RecordKey key, const AvmValue *in) {
    Run *run = frame->run;
    RUN_REQUIRE(run, key.name.length > 0 && key.name.length <= LONGEST_BOX_NAME,
                "a box's name has 1 to %d bytes", LONGEST_BOX_NAME);
    RUN_REQUIRE(run, txn_integer(frame->transaction, AVM_TXN_ON_COMPLETION) != AVM_CLEAR_STATE,
                "a clear-state program cannot use boxes");
    const AvmValue *box = ledger_read(run->ledger, key);
    Str content = box ? box->bytes : STR("");
    switch (op) {
    case AVM_BOX_CREATE:
        frame_push_integer(frame, create_box(frame, key, in[0].integer));
        break;
    case AVM_BOX_EXTRACT:
        content = frame_cut(frame, existing_box(frame, key)->bytes, in[0].integer, in[1].integer);
        frame_push_bytes(frame, str_copy(run->arena, content));
        break;
    case AVM_BOX_REPLACE:
        write_box(frame, key, in[0].integer, in[1].bytes);
        break;
    case AVM_BOX_DEL:
        frame_push_integer(frame, delete_box(frame, key));
        break;
    case AVM_BOX_LEN:
    case AVM_BOX_GET:
        frame_push(frame, op == AVM_BOX_LEN ? AVM_INTEGER(content.length)
                                            : AVM_BYTES(str_copy(run->arena, content)));
        frame_push_integer(frame, box != NULL);
        break;
    case AVM_BOX_PUT:
        create_box(frame, key, in[0].bytes.length);
        write_box(frame, key, 0, in[0].bytes);
        break;
    case AVM_BOX_SPLICE:
        splice_box(frame, key, in);
        break;
    default:
        rewrite_box(frame, key, in[0].integer, existing_box(frame, key)->bytes);
        break;
    }
}

static void check_access(Frame *frame, uint64_t id, bool reads) {
    const AvmValue *owner = ledger_read(frame->run->ledger, (RecordKey){RECORD_APPLICATION, id});
    const AvmValue *self =
        ledger_read(frame->run->ledger, (RecordKey){RECORD_APPLICATION, frame->application});
    bool in_family = owner && owner[AVM_APP_FAMILY_BOX_ACCESS].integer &&
                     avm_value_equal(owner[AVM_APP_CREATOR], self[AVM_APP_CREATOR]);
    bool readable = owner && reads && owner[AVM_APP_FOREIGN_BOX_READS].integer;
    RUN_REQUIRE(frame->run, id == frame->application || in_family || readable,
                "application %" PRIu64 " does not allow this use of its boxes", id);
}

bool op_box(Frame *frame, const AvmValue *in) {
    AvmOp op = frame->instruction->op;
    uint64_t id = frame->application;
    if (op >= AVM_APP_BOX_CREATE && op <= AVM_APP_BOX_RESIZE) {
        op = avm_op_named(str_from(avm_opcodes[op].name + strlen("app_")));
        id = frame_application(frame, in++->integer);
        check_access(frame, id, op == AVM_BOX_EXTRACT || op == AVM_BOX_LEN || op == AVM_BOX_GET);
    } else if ((op < AVM_BOX_CREATE || op > AVM_BOX_PUT) && op != AVM_BOX_SPLICE &&
               op != AVM_BOX_RESIZE) {
        return false;
    }
    run_box(frame, op, (RecordKey){RECORD_BOX, id, .name = in[0].bytes}, in + 1);
    return true;
}
