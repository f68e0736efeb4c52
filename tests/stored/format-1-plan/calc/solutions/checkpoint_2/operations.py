import math
import sys

try:
    print({"add": sum, "mul": math.prod}[sys.argv[1]](map(int, sys.argv[2:])))
except ValueError:
    print("?")
