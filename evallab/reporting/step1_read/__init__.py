"""Step 1: arrays or a file become `Columns`. A file is read right, or refused with row and column.

A file passes through text.py or workbooks.py, then headers.py and table.py, and then numbers.py
or labels.py. files.py holds these together.
"""
