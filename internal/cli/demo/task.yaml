project: demo
title: Export orders as CSV
ready: true
spec: |
  **This is a demo. The agents are scripts, no model runs, and no code is written.**

  The accountant copies orders from the admin page by hand every month. Add a download of all orders in a date range.
acceptance: The file opens in a spreadsheet with one order on each row.
stages:
  - title: Build the export
    brief: Stream the orders of a date range as CSV.
    acceptance: Any customer name survives the round trip.
  - title: Add the button
    brief: Put a download button on the list of orders.
    acceptance: The button exports what the list shows.
  - title: Announce it
    brief: Write the note that goes to the accountant.
    acceptance: |
      - It says where the button is.
      - It is fit to send in your name.
    review_mode: human
