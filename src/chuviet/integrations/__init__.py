"""chuviet behind the interfaces of other software."""
