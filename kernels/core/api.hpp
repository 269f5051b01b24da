#pragma once

/// Marks what the shared library exports, and so what later releases must keep.
#ifdef __GNUC__
#define TERRACAST_API __attribute__((visibility("default")))
#else
#define TERRACAST_API
#endif
