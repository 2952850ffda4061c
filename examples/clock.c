// A game loop: physics at 60 Hz on a 144 Hz display, with one frame that hangs for two seconds.
#include <kickdrift/clock.h>

#include <stdio.h>

// A game would ask the system: SDL_GetTicksNS, clock_gettime or QueryPerformanceCounter.
static int64_t timestamp_ns(int64_t frame) {
    return frame * 1000000000 / 144 + (frame >= 8 ? 2000000000 : 0);
}

int main(void) {
    kd_clock clock = kd_clock_fixed(60);
    kd_pose cart = {0};
    kd_pose_pair poses;
    kd_pose_teleport(&poses, cart);

    puts("frame  steps  alpha  simulated  drawn");
    for (int frame = 0; frame < 14; frame++) {
        int steps = kd_clock_tick(&clock, timestamp_ns(frame));
        for (int n = steps; n > 0; n--) {
            cart.position.x += 60 * (float)kd_clock_dt(&clock);
            kd_pose_push(&poses, cart);
        }
        float alpha = kd_clock_alpha(&clock);
        kd_pose drawn = kd_pose_blend(&poses, alpha);
        printf("%5d  %5d  %5.2f  %9.2f  %5.2f\n", frame, steps, alpha, cart.position.x, drawn.position.x);
    }
    printf("%.3f s simulated, %.3f s dropped\n", kd_clock_time(&clock), kd_clock_total_dropped(&clock));
}
