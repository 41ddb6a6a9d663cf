export const formats: string[] = ["jpeg", "png"];
