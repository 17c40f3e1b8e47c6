/** A file that is sent with a message: an image, a PDF or text. */
export interface Attachment {
  name: string;
  /** In base64. */
  data: string;
}

const MAX_FILES = 10;
/** In base64 that is nearly the 10 MB that a request may have. */
const MAX_MEGABYTES = 7;

/** Reads files for a message that has the `earlier` ones already. Throws if they are too many, too large or unreadable. */
export async function attachmentsOf(
  files: readonly (Blob & { name: string })[],
  earlier: readonly Attachment[] = [],
): Promise<Attachment[]> {
  if (earlier.length + files.length > MAX_FILES)
    throw new Error(`A message can have ${MAX_FILES} attachments at most.`);
  let bytes = earlier.reduce((sum, { data }) => sum + (data.length * 3) / 4, 0);
  for (const { name, size } of files) {
    bytes += size;
    if (bytes > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`${name} is too large: the attachments of a message can be ${MAX_MEGABYTES} MB together.`);
  }
  return Promise.all(
    files.map(async (file) => {
      const content = await file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be read. If it is a folder, attach the files in it.`);
      });
      return { name: file.name, data: base64(new Uint8Array(content)) };
    }),
  );
}

function base64(bytes: Uint8Array): string {
  const STEP = 8192;
  let text = "";
  for (let at = 0; at < bytes.length; at += STEP) text += String.fromCharCode(...bytes.subarray(at, at + STEP));
  return btoa(text);
}
