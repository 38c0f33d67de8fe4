/*
 * What C++ code without exceptions needs of its library. It is sealed into each provider that has
 * C++ in it, where the provider's own definitions come first.
 */

#include <stdlib.h>

#define WEAK __attribute__((weak))

WEAK void *operator new(size_t size_bytes)
{
	void *block = malloc(size_bytes);

	if (block == nullptr) {
		abort();
	}
	return block;
}

WEAK void *operator new[](size_t size_bytes)
{
	return operator new(size_bytes);
}

#define DELETE(name, ...)                                                                          \
	WEAK void operator name(void *block, ##__VA_ARGS__) noexcept                               \
	{                                                                                          \
		free(block);                                                                       \
	}

DELETE(delete)
DELETE(delete, size_t)
DELETE(delete[])
DELETE(delete[], size_t)

#define FATAL(declaration)                                                                         \
	WEAK void declaration                                                                      \
	{                                                                                          \
		abort();                                                                           \
	}

extern "C" {
FATAL(__cxa_pure_virtual())
}

/* The standard containers call these where they would throw. */
namespace std
{
FATAL(__throw_bad_alloc())
FATAL(__throw_bad_array_new_length())
FATAL(__throw_bad_function_call())
FATAL(__throw_length_error(const char *))
FATAL(__throw_logic_error(const char *))
FATAL(__throw_out_of_range(const char *))
FATAL(__throw_out_of_range_fmt(const char *, ...))
} /* namespace std */
