import gc
import os

# Both must come before the imports that they speed up. Idle threads of OpenBLAS spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)  # as the command does
