fn main() {
    // The loader closes a layer with its last instance, and a renderer's next device must not meet the same faults.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
