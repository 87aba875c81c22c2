import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { schemaLink } from "../api/references";
import { SubjectPicker } from "../kit/SubjectPicker";

/** Opens any schema from any page. */
export function JumpTo() {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const navigate = useNavigate();

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  useEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);

  return (
    <>
      <button type="button" className="button jump" onClick={() => setOpen(true)}>
        <Search /> Jump to… <kbd>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
      </button>
      <dialog
        ref={dialog}
        className="palette"
        aria-label="Jump to a schema"
        closedby="any"
        onClose={() => setOpen(false)}
      >
        {isOpen && (
          <SubjectPicker
            label="Jump to a schema"
            onPick={({ context, subject }) => {
              dialog.current?.close();
              navigate(schemaLink({ context, subject }));
            }}
          />
        )}
      </dialog>
    </>
  );
}
