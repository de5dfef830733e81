/* Makes an unpacked mstflint read its own data, from the folder JUDGE_DATA. The path /usr/share/mstflint is built into
 * mstlink, and what is installed there is another release's register database, or nothing. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_own(const char *function, const char *path, const char *mode)
{
	static const char installed[] = "/usr/share/mstflint/";
	FILE *(*next)(const char *, const char *) = NULL;
	const char *folder = getenv("JUDGE_DATA");
	char own[PATH_MAX];

	*(void **)&next = dlsym(RTLD_NEXT, function);
	if (!folder || strncmp(path, installed, strlen(installed)) != 0)
		return next(path, mode);
	snprintf(own, sizeof(own), "%s/%s", folder, path + strlen(installed));
	return next(own, mode);
}

FILE *fopen(const char *path, const char *mode)
{
	return open_own("fopen", path, mode);
}

FILE *fopen64(const char *path, const char *mode)
{
	return open_own("fopen64", path, mode);
}
