// A camera behind a runner, and a button that pops: both end in the same place at any frame rate.
#include <kickdrift/spring.h>

#include <stdio.h>

static kd_status play(int fps) {
    kd_spring_vec3 camera = kd_spring_vec3_at((kd_vec3){0, 0}, kd_tuning_half_life(0.1f));
    kd_spring button = kd_spring_at(1, kd_tuning_duration(0.5f, 0.6f));
    double dt = 1.0 / fps;

    for (int frame = 1; frame <= fps / 2; frame++) {
        kd_vec3 runner = {8 * (float)frame * dt, 0};
        kd_status status = kd_spring_vec3_follow(&camera, runner, dt); // it moved through the frame
        if (status == KD_OK)
            status = kd_spring_jump(&button, 1.5f, dt); // it was set by a click
        if (status != KD_OK)
            return status;
    }

    float wait = 0;
    kd_status status = kd_spring_settling_time(&button, &wait);
    printf("%3d Hz: camera at %.4f, button at %.4f and still in %.3f s\n", fps, camera.value.x, button.value,
           wait);
    return status;
}

int main(void) {
    for (int fps = 30; fps <= 240; fps *= 2) {
        kd_status status = play(fps);
        if (status != KD_OK) {
            fprintf(stderr, "%s\n", kd_status_message(status));
            return 1;
        }
    }
    return 0;
}
