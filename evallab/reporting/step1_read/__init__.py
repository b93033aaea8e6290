"""Step 1: arrays or a table become `Columns`. A table is read right, or refused with the cause.

A file passes through text.py or workbooks.py, then headers.py, choice.py and table.py, and then
numbers.py or labels.py. A DataFrame passes through frames.py. files.py holds these together.
"""
