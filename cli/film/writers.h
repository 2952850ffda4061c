// A reel as a picture. After a failure errno says why; the caller checks the stream for errors.
#pragma once

#include "cli/film/reel.h"

// Its moments side by side, as one <svg> element.
bool film_write_svg(FILE *file, reel *film, const picture_view *view, const char *title,
                    const char *subtitle);

// An animation that loops. It exists only where KICKDRIFT_HAS_CGIF is defined.
bool film_write_gif(FILE *file, reel *film, const picture_view *view, double seconds_a_frame);
