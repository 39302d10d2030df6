// Stages as C functions: their loops, their guards and their memory accesses.
//
// A value that varies along the vector dimension alone, such as a neighbour index in a
// horizontal-first layout, is computed once by a loop before the others and kept in a row cache.
#include "field/kernel/emit_internal.h"

#include <inttypes.h>

enum {
    ROW_LOOP = -1
};

static bool by_lane(const Emitter *self, const LoopInstruction *instruction) {
    return dim_set_has(instruction->varies, self->stage->stage->vector_dim);
}

// How many loops lie outside it, or ROW_LOOP.
static int level_of(const Emitter *self, const LoopInstruction *instruction) {
    const Stage *stage = self->stage->stage;
    if (stage->rank > 1 && by_lane(self, instruction) && dim_set_count(instruction->varies) == 1) {
        return ROW_LOOP;
    }
    int level = stage->rank;
    while (level > 0 && !dim_set_has(instruction->varies, stage->loops[level - 1])) {
        level--;
    }
    return level;
}

static int loop_number(const Emitter *self, ItirDim dim) {
    int number = 0;
    while (self->stage->stage->loops[number] != dim) {
        number++;
    }
    return number;
}

static bool is_scalar(const Emitter *self, const LoopInstruction *instruction) {
    return instruction->kind == LOOP_ADDRESS ||
           (instruction->kind == LOOP_OFFSET && !by_lane(self, instruction));
}

static bool is_from_row_cache(const Emitter *self, const LoopInstruction *instruction) {
    return !self->in_row_loop && self->row_offsets[instruction->id] >= 0;
}

// Operands.

const char *emit_operand(Emitter *self, const LoopInstruction *operand) {
    if (operand->kind == LOOP_COUNTER) {
        int loop = loop_number(self, operand->dim);
        // Idle lanes repeat an index of the box, so that they too address valid memory.
        return by_lane(self, operand)
                   ? emit_text(self, "clamp_lanes(IOTA(i64) + i%d, start%d, stop%d - 1)", loop,
                               loop, loop)
                   : emit_text(self, "SPLAT(i64, i%d)", loop);
    }
    if (is_from_row_cache(self, operand)) {
        return emit_text(self, "(*(v%s *)(row + %d))", emit_type(self, operand->dtype),
                         self->row_offsets[operand->id]);
    }
    return emit_text(self, "v%zu", operand->id);
}

static const char *index_operand(Emitter *self, const LoopInstruction *operand, bool as_vector) {
    if (as_vector) {
        return emit_operand(self, operand);
    }
    return operand->kind == LOOP_COUNTER ? emit_text(self, "i%d", loop_number(self, operand->dim))
                                         : emit_text(self, "v%zu[0]", operand->id);
}

static const char *flag_text(Emitter *self, const LoopInstruction *instruction, int32_t flag) {
    return emit_text(self, "%s[%d]", by_lane(self, instruction) ? "flag" : "any", flag);
}

// The lanes on which it runs, as bits.
static const char *active_text(Emitter *self, const LoopInstruction *instruction) {
    if (self->is_whole || !by_lane(self, instruction)) {
        return "ALL";
    }
    return instruction->guard == LOOP_NO_FLAG
               ? "inside"
               : emit_text(self, "inside & flag[%d]", instruction->guard);
}

// Instructions.

static const char *offset_text(Emitter *self, const LoopInstruction *offset) {
    bool is_vector = by_lane(self, offset);
    const LoopInstruction *base = offset->operands[0];
    const char *index = base ? index_operand(self, base, is_vector) : "0";
    if (offset->amount != 0) {
        index = emit_text(self, "(%s + %" PRId64 "LL)", index, offset->amount);
    }
    if (offset->low_slot != LOOP_NO_SLOT) {
        index = emit_text(self, "clamp%s(%s, slot[%d].integer, slot[%d].integer)",
                          is_vector ? "_lanes" : "", index, offset->low_slot, offset->high_slot);
    }
    const char *previous = offset->operands[1] ? emit_operand(self, offset->operands[1]) : NULL;
    return emit_text(self, "%s * slot[%d].integer%s%s", index, offset->slot, previous ? " + " : "",
                     previous ? previous : "");
}

// Of lane 0 from `address`, but for the offsets of a gather or scatter.
static const char *address_text(Emitter *self, const LoopInstruction *access, const char *address) {
    return access->is_contiguous ? emit_text(self, "%s + (i%d + %" PRId64 "LL) * %zu", address,
                                             self->stage->stage->rank - 1, access->amount,
                                             dtype_size(access->storage->dtype))
                                 : address;
}

// The first arguments of a load or store helper.
static const char *place_text(Emitter *self, const LoopInstruction *access) {
    const char *address = address_text(self, access, emit_operand(self, access->operands[0]));
    if (access->is_contiguous) {
        return emit_text(self, "%s, %s", address, active_text(self, access));
    }
    if (access->operands[1]) {
        return emit_text(self, "%s, (const i64 *)&%s", address,
                         emit_operand(self, access->operands[1]));
    }
    return address;
}

static bool streams(const Emitter *self, const LoopInstruction *store) {
    return store->is_streaming && (size_t)self->lanes * dtype_size(store->dtype) >= 32;
}

static void write_prefetch(Emitter *self, const LoopInstruction *access) {
    const LoopInstruction *offsets = access->operands[1];
    const char *lane = offsets ? emit_text(self, " + %s[0]", emit_operand(self, offsets)) : "";
    const char *address =
        access->kind == LOOP_LOAD && access->operands[2]
            ? emit_operand(self, access->operands[2])
            : emit_text(self, "(%s + slot[%d].integer)", emit_operand(self, access->operands[0]),
                        access->prefetch_slot);
    // A store that bypasses the cache still needs its line if it fills only part of it.
    const char *condition = streams(self, access)
                                ? emit_text(self, "if ((%s) != ALL) ", active_text(self, access))
                                : "";
    if (!streams(self, access) || !self->is_whole) {
        buffer_line(&self->out, "%s__builtin_prefetch((void *)(%s%s));", condition,
                    address_text(self, access, address), lane);
    }
}

static const char *load_text(Emitter *self, const LoopInstruction *load) {
    DType dtype = load->dtype;
    const char *element = prelude_type(load->storage->dtype);
    const char *place = place_text(self, load);
    if (!load->is_contiguous && !load->operands[1]) {
        return emit_text(self, "SPLAT(%s, %sFIRST(%s, %s))", emit_type(self, dtype),
                         dtype == DTYPE_BOOL ? "-!!" : "", element, place);
    }
    const char *value =
        emit_text(self, "%s_%s(%s)", load->is_contiguous ? "load" : "gather", element, place);
    if (dtype == DTYPE_BOOL) {
        value = emit_convert(self, emit_convert(self, value, DTYPE_UINT8, self->mask), self->mask,
                             dtype);
    }
    return value;
}

static const char *store_text(Emitter *self, const LoopInstruction *store) {
    const char *element = prelude_type(store->dtype);
    const char *place = place_text(self, store);
    const char *value = emit_operand(self, store->operands[2]);
    if (store->dtype == DTYPE_BOOL) {
        value = emit_convert(self, value, DTYPE_BOOL, DTYPE_UINT8);
    }
    if (streams(self, store)) {
        return emit_text(self, "STREAM(%s, %s, %s)", element, place, value);
    }
    if (store->is_contiguous) {
        return emit_text(self, "store_%s(%s, %s)", element, place, value);
    }
    return store->operands[1] ? emit_text(self, "scatter_%s(%s, %s, %s)", element, place,
                                          active_text(self, store), value)
                              : emit_text(self, "*(loose_%s *)%s = %s[0]", element, place, value);
}

static const char *parameter_text(Emitter *self, const LoopInstruction *parameter) {
    DType dtype = parameter->dtype;
    const char *type = emit_type(self, dtype);
    return emit_text(self, "SPLAT(%s, %s(%s)slot[%d].%s)", type, dtype == DTYPE_BOOL ? "-" : "",
                     type, parameter->slot, dtype_is_float(dtype) ? "real" : "integer");
}

static const char *choice_text(Emitter *self, const LoopInstruction *choice) {
    const char *first = emit_operand(self, choice->operands[0]);
    if (!choice->operands[1]) {
        return first;
    }
    const char *second = emit_operand(self, choice->operands[1]);
    const char *flag = flag_text(self, choice, choice->choice);
    if (self->is_whole || choice->dim != self->stage->stage->vector_dim) {
        return emit_text(self, "%s ? %s : %s", flag, first, second);
    }
    const char *mask = emit_text(self, "SPREAD(%s, %s)", emit_type(self, DTYPE_BOOL), flag);
    return emit_select(self, choice->dtype, mask, first, second);
}

static const char *instruction_text(Emitter *self, const LoopInstruction *instruction) {
    LoopInstruction *const *operands = instruction->operands;
    switch (instruction->kind) {
    case LOOP_LITERAL:
        return emit_literal(self, instruction->dtype, instruction->value);
    case LOOP_PARAMETER:
        return parameter_text(self, instruction);
    case LOOP_CHOOSE:
        return choice_text(self, instruction);
    case LOOP_OFFSET:
        return offset_text(self, instruction);
    case LOOP_ADDRESS:
        return emit_text(self, "slot[%d].integer + %s", instruction->slot,
                         operands[0] ? emit_operand(self, operands[0]) : "0");
    case LOOP_LOAD:
        return load_text(self, instruction);
    case LOOP_STORE:
        return store_text(self, instruction);
    case LOOP_CHECK:
        return emit_text(self, "faults |= %s & SPREAD(i64, %s)", emit_operand(self, operands[0]),
                         active_text(self, instruction));
    default:
        return emit_apply(self, instruction);
    }
}

static void write_line_directive(Emitter *self, Span span) {
    if (!self->with_lines || !span.source) {
        return;
    }
    buffer_printf(&self->out, "#line %" PRIu32 " \"",
                  source_position(span.source, span.start).line);
    for (const char *byte = span.source->path; *byte; byte++) {
        bool is_plain = *byte >= ' ' && *byte <= '~' && !strchr("\"\\?", *byte);
        buffer_printf(&self->out, is_plain ? "%c" : "\\%03o", (unsigned char)*byte);
    }
    buffer_add_text(&self->out, "\"\n");
}

static bool belongs_at(const Emitter *self, const LoopInstruction *instruction, int level) {
    if (!instruction->live || instruction->kind == LOOP_COUNTER) {
        return false;
    }
    int own = level_of(self, instruction);
    // A contiguous load costs no more than reading it from the row cache would.
    bool is_repeated = own == ROW_LOOP && instruction->is_contiguous;
    return own == level || (is_repeated && level == self->stage->stage->rank);
}

static const char *variable_type(Emitter *self, const LoopInstruction *instruction) {
    return is_scalar(self, instruction)
               ? "i64"
               : emit_text(self, "v%s", emit_type(self, instruction->dtype));
}

static void write_statement(Emitter *self, const LoopInstruction *instruction) {
    Buffer *out = &self->out;
    const char *text = instruction_text(self, instruction);
    if (instruction->kind == LOOP_APPLY || instruction->kind >= LOOP_LOAD) {
        write_line_directive(self, instruction->span);
    }
    if (instruction->prefetch_slot != LOOP_NO_SLOT) {
        write_prefetch(self, instruction);
    }
    if (instruction->kind >= LOOP_STORE) {
        buffer_line(out, "%s;", text);
    } else if (instruction->guard != LOOP_NO_FLAG) {
        buffer_line(out, "v%zu = %s;", instruction->id, text);
    } else {
        buffer_line(out, "%s v%zu = %s;", variable_type(self, instruction), instruction->id, text);
    }
    if (self->in_row_loop && self->row_offsets[instruction->id] >= 0) {
        buffer_line(out, "*(%s *)(row + %d) = v%zu;", variable_type(self, instruction),
                    self->row_offsets[instruction->id], instruction->id);
    }
}

static void open_block(Emitter *self, const char *head) {
    buffer_line(&self->out, "%s {", head);
    self->out.indent += 4;
}

static void close_block(Emitter *self) {
    self->out.indent -= 4;
    buffer_line(&self->out, "}");
}

static void write_level(Emitter *self, int level) {
    VEC_EACH (item, self->stage->instructions) {
        if (belongs_at(self, *item, level) && (*item)->guard != LOOP_NO_FLAG &&
            (*item)->kind < LOOP_STORE) {
            buffer_line(&self->out, "%s v%zu;", variable_type(self, *item), (*item)->id);
        }
    }
    int32_t guard = LOOP_NO_FLAG;
    VEC_EACH (item, self->stage->instructions) {
        if (!belongs_at(self, *item, level)) {
            continue;
        }
        if ((*item)->guard != guard) {
            if (guard != LOOP_NO_FLAG) {
                close_block(self);
            }
            guard = (*item)->guard;
            if (guard != LOOP_NO_FLAG) {
                open_block(self, emit_text(self, "if (%s)", flag_text(self, *item, guard)));
            }
        }
        write_statement(self, *item);
    }
    if (guard != LOOP_NO_FLAG) {
        close_block(self);
    }
}

// Loops.

// Vectors start at multiples of their length, as arrays do. One that the edge of a region passes
// through takes a second copy of the body, with masks.
static void write_vector_loop(Emitter *self, int level, size_t row_bytes) {
    Buffer *out = &self->out;
    int loop = self->stage->stage->rank - 1;
    open_block(self, emit_text(self, "for (i64 i%d = first; i%d < stop%d; i%d += LANES)", loop,
                               loop, loop, loop));
    buffer_line(out, "const u16 *flag = (const u16 *)(by_vector + (i%d >> LANE_BITS) * step);",
                loop);
    if (row_bytes > 0) {
        buffer_line(out, "char *row = rows + (i%d - first) * %zu;", loop, row_bytes);
    }
    self->in_row_loop = level == ROW_LOOP;
    if (!self->in_row_loop) {
        const char *alike = self->stage->flag_count
                                ? emit_text(self, " && flag[%zu]", self->stage->flag_count)
                                : "";
        open_block(self,
                   emit_text(self,
                             "if (__builtin_expect(i%d >= start%d && i%d + LANES <= stop%d%s, 1))",
                             loop, loop, loop, loop, alike));
        self->is_whole = true;
        write_level(self, level);
        self->is_whole = false;
        buffer_line(out, "continue;");
        close_block(self);
    }
    buffer_line(out, "const unsigned inside = lanes_between(start%d - i%d, stop%d - i%d);", loop,
                loop, loop, loop);
    write_level(self, level);
    self->in_row_loop = false;
    close_block(self);
}

static void write_loops(Emitter *self, size_t row_bytes) {
    const Stage *stage = self->stage->stage;
    int outer = stage->rank - (stage->vector_dim != ITIR_NO_DIM);
    for (int loop = 0; loop < outer; loop++) {
        const ItirNode *scan = stage->scan ? stage->scan->node : NULL;
        bool descends = scan && !scan->forward && scan->dim == stage->loops[loop];
        open_block(self, emit_text(self,
                                   descends ? "for (i64 i%d = stop%d - 1; i%d >= start%d; i%d--)"
                                            : "for (i64 i%d = start%d; i%d < stop%d; i%d++)",
                                   loop, loop, loop, loop, loop));
        write_level(self, loop + 1);
    }
    if (stage->vector_dim != ITIR_NO_DIM) {
        write_vector_loop(self, stage->rank, row_bytes);
    }
    for (int loop = 0; loop < outer; loop++) {
        close_block(self);
    }
}

// Returns the bytes of row cache for each index of the vector dimension.
static size_t plan_row_cache(Emitter *self) {
    size_t count = self->stage->instructions.count;
    self->row_offsets = arena_alloc_raw(self->arena, count * sizeof(int32_t));
    memset(self->row_offsets, -1, count * sizeof(int32_t));
    int32_t size = 0;
    VEC_EACH (item, self->stage->instructions) {
        for (size_t i = 0; (*item)->live && i < COUNT_OF((*item)->operands); i++) {
            const LoopInstruction *operand = (*item)->operands[i];
            if (operand && level_of(self, *item) != ROW_LOOP &&
                belongs_at(self, operand, ROW_LOOP) && !operand->is_contiguous &&
                self->row_offsets[operand->id] < 0) {
                self->row_offsets[operand->id] = size;
                size += self->target->vector_bytes;
            }
        }
    }
    return (size_t)(size / self->lanes);
}

static void write_stage(Emitter *self, const LoopStage *stage) {
    Buffer *out = &self->out;
    self->stage = stage;
    size_t row_bytes = plan_row_cache(self);
    self->source.row_bytes = MAX(self->source.row_bytes, row_bytes);
    bool has_checks = false;
    bool has_streams = false;
    VEC_EACH (instruction, stage->instructions) {
        has_checks |= (*instruction)->live && (*instruction)->kind == LOOP_CHECK;
        has_streams |= (*instruction)->live && streams(self, *instruction);
    }

    buffer_add_byte(out, '\n');
    open_block(self, emit_text(self,
                               "int stage_%zu(const Slot *restrict slot, const i64 *restrict box, "
                               "const Flags *flags, char *restrict rows)",
                               stage->stage->order));
    for (int loop = 0; loop < stage->stage->rank; loop++) {
        buffer_line(out, "const i64 start%d = box[%d], stop%d = box[%d];", loop, 2 * loop, loop,
                    2 * loop + 1);
    }
    if (has_checks) {
        buffer_line(out, "vi64 faults = {0};");
    }
    buffer_line(out, "const u16 *restrict any = flags->any;");
    if (stage->stage->vector_dim != ITIR_NO_DIM) {
        buffer_line(
            out,
            "const i64 first = start%d & -LANES, by_vector = flags->by_vector, step = flags->step;",
            stage->stage->rank - 1);
    }
    write_level(self, 0);
    if (row_bytes > 0) {
        write_vector_loop(self, ROW_LOOP, row_bytes);
    }
    write_loops(self, row_bytes);
    if (has_checks) {
        buffer_line(out, "for (int lane = 0; lane < LANES; lane++) if (faults[lane]) return 1;");
    }
    if (has_streams) { // other threads must see those stores once the tile counts as done
        buffer_line(out, "__builtin_ia32_sfence();");
    }
    buffer_line(out, "return 0;");
    close_block(self);
}

// A vector of the widest dtype fills one register.
static void write_prelude(Emitter *self) {
    size_t widest = 4;
    unsigned stored_dtypes = 0;
    unsigned transposes = 0;
    VEC_EACH (stage, self->program->stages) {
        self->stage = stage;
        VEC_EACH (item, stage->instructions) {
            const LoopInstruction *instruction = *item;
            if (instruction->live && instruction->kind != LOOP_COUNTER &&
                !is_scalar(self, instruction)) {
                bool takes_counter = false;
                for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
                    const LoopInstruction *operand = instruction->operands[i];
                    takes_counter |= operand && operand->kind == LOOP_COUNTER;
                }
                widest = MAX(widest, takes_counter ? 8 : dtype_size(instruction->dtype));
                stored_dtypes |= instruction->storage ? 1U << instruction->storage->dtype : 0;
            }
        }
        VEC_EACH (result, stage->stage->results) {
            transposes |= result->storage->transposed ? dtype_size(result->storage->dtype) : 0;
        }
    }
    self->lanes = self->target->vector_bytes / (int)widest;
    self->mask = widest == 8 ? DTYPE_INT64 : DTYPE_INT32;
    prelude_write(self->target, self->lanes, stored_dtypes, transposes, &self->out);
}

CSource emit_c(Context *context, const LoopProgram *program, EmitOptions options) {
    Emitter self = {context->arena, program, options.target, options.with_lines,
                    options.has_vector_maths};
    self.out.arena = context->arena;
    write_prelude(&self);
    VEC_EACH (stage, program->stages) {
        if (stage->regions.count > 0) {
            write_stage(&self, stage);
        }
    }
    self.source.lanes = self.lanes;
    self.source.text = buffer_str(&self.out);
    return self.source;
}
