"""chuviet behind the interfaces of other software: HTTP in `server/`, `spark/`, and KenLM's module."""
