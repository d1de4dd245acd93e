project: shop
title: A calculator
ready: true
stages:
  - {title: Add, brief: Write total.sh., checks: [test]}
  - {title: Document, brief: Write USAGE.}
