// Help, drawn from the declarations of commands and flags.
#pragma once

#include "cli/command.h"

#include <stdio.h>

void help_overview(FILE *file);
void help_command(FILE *file, const command *described);
