import sys

totals = {}
for line in open(sys.argv[1]).read().splitlines()[1:]:
    product, quantity, price = line.split(",")
    totals[product] = int(quantity) * float(price)
for product in sorted(totals):
    print(f"{product}: {totals[product]:.2f}")
