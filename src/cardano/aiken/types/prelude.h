// The part of the `aiken` module that is written in Aiken.
#pragma once

extern const char aiken_prelude_source[];
