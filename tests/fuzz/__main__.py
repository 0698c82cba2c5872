"""python -m tests.fuzz TARGET SECONDS [SEED]"""

import sys

from tests.fuzz.driver import run

target, seconds, *seed = sys.argv[1:]
done, accepted = run(target, float(seconds), seed=int(*seed))
print(f"{target}: {done:,} cases, {accepted:,} accepted, no crash")
