-- A large erasure may think for longer than a transaction is otherwise allowed to.
SET LOCAL idle_in_transaction_session_timeout = '30s';
SET LOCAL statement_timeout = 0
