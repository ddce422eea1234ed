struct WhichEye {
    @builtin(view_index) index: u32,
}

fn eye_index(which: WhichEye) -> u32 {
    return which.index;
}
