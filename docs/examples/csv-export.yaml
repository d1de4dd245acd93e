# Three stages that agents do and other agents review.
project: shop
title: Export orders as CSV
priority: normal
budget_tokens: 500000
spec: |
  The accountant copies orders from the admin page by hand every month.
  Add a download of all orders in a date range, as a CSV file that opens cleanly in a spreadsheet.
acceptance: |
  - `GET /admin/orders.csv?from=2026-01-01&to=2026-01-31` returns that month's orders, one a row.
  - Only an admin can call it.
  - The admin guide explains it.
stages:
  - title: Design the format
    brief: |
      Read the order model. In docs/order-export.md, define the columns, and how dates, amounts,
      refunds and cells that start with `=` are written. Change no code.
    acceptance: Every column has a name, a source field and an example.
  - title: Build the export
    brief: |
      Implement the route as docs/order-export.md defines it. Stream the rows, since a range can hold a million orders.
    acceptance: |
      Tests cover an empty range, a refund, a name with a comma and a quote, and a caller who is no admin.
    checks: [test]
  - title: Write the guide
    brief: Add a section on exporting orders to the admin guide, for a reader who is no programmer.
    acceptance: Following the section gives a file, and each column is explained.
