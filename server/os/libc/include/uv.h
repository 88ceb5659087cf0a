/* libuv's header brings windows.h, whose macros take some of our names. This gives them back. Code
 * that calls Windows includes it before any header of Windows. */
#pragma once
#pragma GCC system_header

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOMINMAX

#pragma push_macro("TEXT")
#undef TEXT
#define tell windows_tell
#include_next <uv.h>
#include <wchar.h>
#include <winternl.h>
#undef tell
#undef TEXT
#pragma pop_macro("TEXT")

#undef SEVERITY_ERROR
#undef ERROR_LOCKED
#undef FILE_CREATED

#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR
