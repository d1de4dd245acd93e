# An agent drafts; only a person can accept the stage that goes out to customers.
project: shop
title: Announce the new shipping prices
spec: Standard shipping goes from 4.90 to 5.40 EUR on 1 March. Tell customers before then.
acceptance: An email that is ready to send is in emails/shipping-prices.md.
stages:
  - title: Write the email
    brief: At most 120 words. Give the old price, the new price and the date in the first sentence.
    acceptance: The figures and the date are right, and the tone is ours.
    review_mode: human
