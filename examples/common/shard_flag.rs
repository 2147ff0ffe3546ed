use clap::Args;

#[derive(Args)]
pub struct ShardFlag {
    /// Do only part I of N, from 1
    #[arg(long, default_value = "1/1", value_name = "I/N", value_parser = parse)]
    shard: (usize, usize),
}

impl ShardFlag {
    /// The index counts from 0, as the library's does.
    pub fn index_and_count(&self) -> (usize, usize) {
        self.shard
    }
}

fn parse(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, count)| part.parse().ok().zip(count.parse().ok()));
    match numbers {
        Some((part, count)) if (1..=count).contains(&part) => Ok((part - 1, count)),
        _ => Err("expected I/N, with I from 1 to N"),
    }
}
