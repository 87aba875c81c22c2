import { type ReactNode, useState } from "react";
import { count } from "./words";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  width?: string;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  /** In place of a table without rows. */
  empty?: ReactNode;
  /** How many rows show at first, and how many more each time. */
  step?: number;
}

export function Table<Row>({ label, rows, columns, empty, step = 200 }: TableProps<Row>) {
  const [shown, setShown] = useState(step);
  if (rows.length === 0 && empty) return empty;
  const present = columns.filter((column) => column !== false);
  const align = (column: Column<Row>) => (column.numeric ? "numeric" : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="table-frame" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {present.map((column) => (
              <th
                key={column.title}
                scope="col"
                className={align(column)}
                style={{ width: column.width }}
              >
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: rows have no state of their own
            <tr key={index}>
              {present.map((column) => (
                <td key={column.title} className={align(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + step)}>
          Show more ({count(rows.length - shown)} left)
        </button>
      )}
    </div>
  );
}
