// Help, drawn from the declarations of commands and flags.
#pragma once

#include "cli/command.h"

#include <stdio.h>

// `commands` ends with NULL.
void help_overview(FILE *file, const command *const *commands);
void help_command(FILE *file, const command *described);
