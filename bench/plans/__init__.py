"""The rows of scripts/bench that measure `plan` and `apply`, beside SQLMesh."""
