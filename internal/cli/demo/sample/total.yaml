project: demo
title: Show the total under the list
ready: true
spec: This small task lands while the export waits for your review. Both add a line to the changelog, so the two conflict.
stages:
  - title: Add the total
    acceptance: The list ends with the sum of all orders.
    checks: [test]
