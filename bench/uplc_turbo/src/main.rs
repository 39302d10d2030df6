//! The twin of bench/uplc_machine.c for uplc-turbo, with its arena reused as its own benchmarks do.
use amaru_uplc::{arena::Arena, binder::DeBruijn, flat, machine::PlutusVersion};
use std::time::Instant;

fn main() {
    let mut arguments = std::env::args().skip(1);
    let rounds: u32 = arguments.next().and_then(|text| text.parse().ok()).expect("ROUNDS");
    let mut arena = Arena::from_bump(bumpalo::Bump::with_capacity(8 << 20));
    for path in arguments {
        let bytes = std::fs::read(&path).expect("a readable file");
        let (mut best, mut memory) = (f64::INFINITY, 0);
        for _ in 0..rounds {
            let start = Instant::now();
            let program = flat::decode::<DeBruijn>(&arena, &bytes, PlutusVersion::V3, 11);
            let outcome = program.expect("a program").eval(&arena);
            assert!(outcome.term.is_ok(), "{path} failed");
            memory = outcome.info.consumed_budget.mem;
            drop(outcome);
            arena.reset();
            best = best.min(start.elapsed().as_secs_f64());
        }
        println!("{best:.9} {memory}");
    }
}
