#pragma once

#include "value/value.h"

// The Python that has loaded plait, which runs Python models. python/plait/models.py is the other side.
namespace plait {

// Answers a request by calling `reply` once, before it returns. Both are JSON. Called from any thread.
using PythonHost = void (*)(const char* request, void (*reply)(void* receiver, const char* answer),
                            void* receiver);

void set_python_host(PythonHost host);

// The answer is a dict; it has `error` where the request failed.
Value ask_python(const Value& request);

}  // namespace plait
