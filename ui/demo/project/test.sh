# Run with: sh test.sh
failures=0

check() {
    if [ "$2" = "$3" ]; then
        echo "ok   $1"
    else
        echo "FAIL $1: got '$2', want '$3'"
        failures=$((failures + 1))
    fi
}

. ./cart.sh
if [ -f format.sh ]; then
    . ./format.sh
    check "money shows cents as a price" "$(money 1205)" "12.05"
else
    check "format.sh provides money" "no such file" "format.sh"
fi
check "total adds each price once" "$(total 250 199 51)" 500
check "count counts" "$(count 250 199 51)" 3
check "shipping is free from 50.00" "$(shipping 5000)" 0

[ "$failures" -eq 0 ]
