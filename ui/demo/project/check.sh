# The shop's rules, which the review checks. Run with: sh check.sh
. ./cart.sh
if [ "$(discount 1000)" != 900 ]; then
    line=$(grep -n '/ 100' cart.sh | cut -d: -f1)
    echo "cart.sh:$line: members must pay 900 of 1000, not $(discount 1000)"
    exit 1
fi
