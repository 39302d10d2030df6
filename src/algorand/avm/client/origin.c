// From a place in the bytecode back to the TEAL, the assertion's message and the source line.
#include "algorand/avm/client/contract.h"
#include "core/path.h"

// Template values change the length of the constant blocks, so such programs count from after them.
static uint32_t pc_origin(const AvmContractProgram *program) {
    const char *method = json_text(json_get(program->messages, "pcOffsetMethod"));
    VEC_EACH (instruction, program->assembled.instructions) {
        if (instruction->op != AVM_INTCBLOCK && instruction->op != AVM_BYTECBLOCK) {
            return method && strcmp(method, "cblocks") == 0 ? instruction->pc : 0;
        }
    }
    return 0;
}

static const char *find_message(const Json *entries, int64_t pc) {
    for (size_t i = 0; entries && i < entries->children.count; i++) {
        const Json *pcs = json_get(entries->children.items[i], "pc");
        for (size_t j = 0; pcs && j < pcs->children.count; j++) {
            int64_t listed;
            if (json_integer(pcs->children.items[j], &listed) && listed == pc) {
                return json_text(json_get(entries->children.items[i], "errorMessage"));
            }
        }
    }
    return NULL;
}

// A source map's number: base-64 digits of five bits each, the lowest first, with the sign last.
static int32_t read_vlq(const char **text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t value = 0;
    for (int shift = 0; **text && **text != ';' && shift < 30; shift += 5) {
        const char *digit = strchr(digits, *(*text)++);
        uint32_t bits = digit ? (uint32_t)(digit - digits) : 0;
        value |= (bits & 31) << shift;
        if (bits < 32) {
            break;
        }
    }
    return value & 1 ? -(int32_t)(value >> 1) : (int32_t)(value >> 1);
}

// The map has one segment for each byte of the program, and each counts from the one before.
static void find_source(Arena *arena, const AvmContract *contract, const Json *map, int64_t pc,
                        AvmOrigin *origin) {
    const char *text = json_text(json_get(map, "mappings"));
    const Json *sources = json_get(map, "sources");
    int64_t file = 0;
    int64_t line = 0;
    bool mapped = false;
    for (; text && sources && pc >= 0; pc--) {
        mapped = *text && *text != ';';
        read_vlq(&text);
        file += read_vlq(&text);
        line += read_vlq(&text);
        text = strchr(text, ';');
        text = text ? text + 1 : NULL;
    }
    const char *path = mapped && pc < 0 && (uint64_t)file < sources->children.count
                           ? json_text(sources->children.items[file])
                           : NULL;
    if (path && line >= 0) {
        origin->file = path_display(arena, path_join(arena, contract->folder, path));
        origin->line = (uint32_t)line + 1;
    }
}

bool avm_contract_origin(Arena *arena, const AvmContract *contract, AvmPlace place,
                         AvmOrigin *origin) {
    const AvmContractProgram *program = str_equal(place.bytecode, contract->clear.bytecode)
                                            ? &contract->clear
                                            : &contract->approval;
    if (!str_equal(place.bytecode, program->bytecode)) {
        return false;
    }
    *origin = (AvmOrigin){0};
    VEC_EACH (instruction, program->assembled.instructions) {
        origin->teal = instruction->pc == place.pc ? instruction->span : origin->teal;
    }
    int64_t pc = (int64_t)place.pc - pc_origin(program);
    origin->message = find_message(json_get(program->messages, "sourceInfo"), pc);
    find_source(arena, contract, program->source_map, pc, origin);
    return true;
}
