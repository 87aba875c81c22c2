import { useQuery } from "@tanstack/react-query";
import { ApiError, api, unwrap } from "./client";
import type { Reference } from "./references";

/** The context of a reference that may lack one. */
export function useContextOf({ context, subject }: Reference) {
  return useQuery({
    queryKey: ["context", context, subject],
    enabled: subject !== "",
    initialData: context,
    queryFn: async () => {
      if (context) return context;
      const query = { q: `name:${subject}`, limit: 1000 };
      const { results } = await unwrap(api.GET("/search", { params: { query } }));
      const named = results.filter((each) => each.subject === subject);
      const usual = named.find((each) => ["default", each.platform].includes(each.context));
      const found = usual ?? named[0];
      if (!found) throw new ApiError(404, `The store has no subject '${subject}'.`);
      return found.context;
    },
  });
}
