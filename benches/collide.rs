//! How many collisions of three gliders one thread makes, settles and takes the census of in a second.

use std::num::NonZeroUsize;
use std::time::Instant;

use lifekit::collide::{CollideOptions, Collisions};
use lifekit::{BatchEvent, Catalog, IdentifyOptions, Pattern, Sieve, identify_all};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gliders = vec![Catalog::builtin().find("glider")?.clone(); 3];
    let start = Instant::now();
    let all: Vec<Pattern> =
        Collisions::new(&gliders, &CollideOptions::default())?.collect::<Result<_, _>>()?;
    let (count, making) = (all.len() as f64, start.elapsed().as_secs_f64());

    let (mut options, mut objects) = (IdentifyOptions::default(), 0);
    (options.sieve, options.engine.threads) = (Some(Sieve::census_only()), Some(NonZeroUsize::MIN));
    identify_all(
        || all,
        |pattern| Some(pattern),
        &options,
        |event| {
            if let BatchEvent::Done(_, Some(identity)) = event {
                objects += identity?.census.iter().map(|(_, count)| count).sum::<u64>();
            }
            Ok::<(), lifekit::Error>(())
        },
    )?;
    let whole = start.elapsed().as_secs_f64();
    println!("{count} collisions leave {objects} objects");
    println!("made: {:.0} a second", count / making);
    println!("made, settled and counted: {:.0} a second", count / whole);
    Ok(())
}
