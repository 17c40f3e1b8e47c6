export async function buildChat(_folder: string): Promise<void> {}
