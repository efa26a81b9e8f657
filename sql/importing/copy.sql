COPY pg_temp.spotter_imported ({{ code(', '.join(columns)) }}) FROM STDIN
