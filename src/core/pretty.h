// Lays text out to a width, in the manner of Wadler's and Lindig's printers.
//
// A document is written from left to right, with nested parts between pretty_open and pretty_close.
// Widths are counted in bytes. Neither building nor printing recurses.
#pragma once

#include "core/buffer.h"

typedef enum {
    PRETTY_PLAIN,  // changes nothing, until pretty_change makes it another kind
    PRETTY_NEST,   // indents the lines that start inside it
    PRETTY_GROUP,  // its breaks stay flat if it fits up to its end or its first line
    PRETTY_BROKEN, // its breaks are taken, and no group fits that meets it before a line
    PRETTY_FLAT,   // its breaks stay flat, except in groups that do not fit
} PrettyPart;

typedef struct PrettyItem PrettyItem;

// Pretty pretty = {.arena = arena, .indent = 2};
typedef struct {
    Arena *arena;
    int indent; // for each PRETTY_NEST
    VEC(PrettyItem) items;
} Pretty;

// All text is borrowed.
void pretty_str(Pretty *pretty, Str text);
void pretty_text(Pretty *pretty, const char *text);
// Ends the line `count` times, whatever fits.
void pretty_lines(Pretty *pretty, int count);
// Either `flat`, or `broken` and the end of the line, as its part decides.
void pretty_break(Pretty *pretty, const char *broken, const char *flat);
// A break that is taken only if the text up to the next taken one does not fit.
void pretty_fill(Pretty *pretty, const char *broken, const char *flat);

// Returns a mark for the two functions below.
size_t pretty_open(Pretty *pretty, PrettyPart part);
// Closes the `count` innermost parts.
void pretty_close(Pretty *pretty, int count);
// Whether a closed part would fit as a group on a line of its own.
bool pretty_fits(const Pretty *pretty, size_t mark, int width);
void pretty_change(Pretty *pretty, size_t mark, PrettyPart part);

void pretty_print(const Pretty *pretty, int width, Buffer *out);
