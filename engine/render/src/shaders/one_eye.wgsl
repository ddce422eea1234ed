// Without multiview a shader may not name the view's index, and a struct may not be empty.
struct WhichEye {
    @builtin(instance_index) unused: u32,
}

fn eye_index(which: WhichEye) -> u32 {
    return 0u;
}
