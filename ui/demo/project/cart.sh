# A cart is a list of prices in cents.

# total PRICE... prints what the cart costs.
total() {
    sum=$1
    for price in "$@"; do
        sum=$((sum + price))
    done
    echo "$sum"
}

# count PRICE... prints how many things the cart holds.
count() {
    echo "$#"
}

# shipping TOTAL prints the postage, which is free from 50.00.
shipping() {
    if [ "$1" -ge 5000 ]; then
        echo 0
    else
        echo 495
    fi
}

# discount TOTAL prints what a member pays.
discount() {
    echo $(($1 * 90 / 100))
}
